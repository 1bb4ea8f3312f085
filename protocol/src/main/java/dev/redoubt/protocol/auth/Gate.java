package dev.redoubt.protocol.auth;

import com.google.common.hash.HashCode;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.acl.Users;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Who gets in, by the users and {@code protected-mode}, the same on every port. */
public final class Gate {
  /** The error for a peer that {@link #admits} turns away. */
  public static final String DENIED =
      "DENIED Redis is running in protected mode because protected mode is enabled and no password"
          + " is set for the default user. Only loopback may connect. Set requirepass, or on a"
          + " trusted network set protected-mode no.";

  public static final String NO_AUTH = "NOAUTH Authentication required.";

  public static final String WRONG_PASSWORD =
      "WRONGPASS invalid username-password pair or user is disabled.";

  /** The error for a one-argument {@code AUTH} when there is no password. */
  public static final String NO_PASSWORD_SET =
      "ERR AUTH <password> called without any password configured for the default user. Are you"
          + " sure your configuration is correct?";

  private final Settings settings;
  private final Users users;
  private final DenialLog denials;

  /** Its users must be {@linkplain Users#start started} before a port opens. */
  public Gate(Settings settings) {
    this.settings = settings;
    users = new Users(settings);
    denials = new DenialLog(settings);
  }

  public Users users() {
    return users;
  }

  public DenialLog denials() {
    return denials;
  }

  /** Whether a client must sign in before anything else. */
  public boolean requiresPassword() {
    return !users.defaultUser().rights().isOpen();
  }

  /** Whether protected mode lets this peer in. It may still have to give the password. */
  public boolean admits(@Nullable SocketAddress peer) {
    return trusts(peer, users.defaultUser());
  }

  /** Whether protected mode lets this peer act as this user, whom a password may not guard. */
  public boolean trusts(@Nullable SocketAddress peer, User user) {
    return !user.rights().isOpen()
        || !settings.get(CommonSettings.PROTECTED_MODE)
        || isLoopback(peer);
  }

  /** The user of this Latin-1 name, if it is on and this is the hash of one of its passwords. */
  public @Nullable User identify(String name, HashCode password) {
    User user = users.named(name);
    return user != null && user.rights().accepts(password) ? user : null;
  }

  private static boolean isLoopback(@Nullable SocketAddress peer) {
    return peer instanceof InetSocketAddress inet
        && !inet.isUnresolved()
        && inet.getAddress().isLoopbackAddress();
  }
}
