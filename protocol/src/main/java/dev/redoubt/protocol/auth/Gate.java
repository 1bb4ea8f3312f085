package dev.redoubt.protocol.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.acl.Users;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.TlsSettings;
import dev.redoubt.protocol.net.Addresses;
import dev.redoubt.protocol.net.Outbound;
import dev.redoubt.protocol.tls.CertifiedNames;
import dev.redoubt.protocol.tls.ServerTls;
import java.net.SocketAddress;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Who gets in, by the users, certificates and {@code protected-mode}, the same on every port. */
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
  private final ServerTls tls;

  /** Its {@link #users} and {@link #tls} must be started before a port opens. */
  public Gate(Settings settings) {
    this.settings = settings;
    users = new Users(settings);
    denials = new DenialLog(settings);
    tls = new ServerTls(settings);
  }

  public Users users() {
    return users;
  }

  public DenialLog denials() {
    return denials;
  }

  public ServerTls tls() {
    return tls;
  }

  public Outbound outbound() {
    return new Outbound(settings, tls);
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
    return !user.rights().isOpen() || trustsAnyoneAt(peer);
  }

  boolean trustsAnyoneAt(@Nullable SocketAddress peer) {
    return !settings.get(CommonSettings.PROTECTED_MODE) || Addresses.isLocal(peer);
  }

  /** The user of this Latin-1 name, if it is on and this is the hash of one of its passwords. */
  public @Nullable User identify(String name, HashCode password) {
    User user = users.named(name);
    return user != null && user.rights().accepts(password) ? user : null;
  }

  /**
   * The user that the peer's certificate stands for under {@code tls-auth-clients-user}, if it is
   * on. {@code client} describes the connection, in case there is a refusal to log.
   */
  public @Nullable User identify(SSLSession session, Supplier<String> client) {
    List<String> names =
        CertifiedNames.of(session, settings.get(TlsSettings.AUTH_CLIENTS_USER)).stream()
            .map(name -> new String(name.getBytes(UTF_8), ISO_8859_1))
            .toList();
    for (String name : names) {
      User user = users.named(name);
      if (user != null && user.rights().isEnabled()) {
        return user;
      }
    }
    if (!names.isEmpty()) {
      var denial = new Denial(Denial.Reason.TLS_CERT, "");
      denials.add(denial, DenialLog.Context.TOPLEVEL, names.getFirst(), client.get());
    }
    return null;
  }
}
