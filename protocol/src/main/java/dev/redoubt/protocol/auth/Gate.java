package dev.redoubt.protocol.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Applies the current {@code requirepass} and {@code protected-mode}, the same on both ports. */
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

  private static final byte[] DEFAULT_USER = "default".getBytes(UTF_8);

  private final Settings settings;

  public Gate(Settings settings) {
    this.settings = settings;
  }

  public boolean requiresPassword() {
    return !settings.get(CommonSettings.REQUIREPASS).isEmpty();
  }

  /** Whether protected mode lets this peer in. It may still have to give the password. */
  public boolean admits(@Nullable SocketAddress peer) {
    return !settings.get(CommonSettings.PROTECTED_MODE) || requiresPassword() || isLoopback(peer);
  }

  /** Whether this is the password. With none set, any will do. */
  public boolean accepts(byte[] password) {
    String expected = settings.get(CommonSettings.REQUIREPASS);
    // Comparing digests hides the length as well as the content from whoever times the answer.
    return expected.isEmpty()
        || MessageDigest.isEqual(digest(password), digest(expected.getBytes(UTF_8)));
  }

  /** Whether these are the name and password of the only user, {@code default}. */
  public boolean accepts(byte[] user, byte[] password) {
    return accepts(password) && Arrays.equals(user, DEFAULT_USER);
  }

  private static boolean isLoopback(@Nullable SocketAddress peer) {
    return peer instanceof InetSocketAddress inet
        && !inet.isUnresolved()
        && inet.getAddress().isLoopbackAddress();
  }

  private static byte[] digest(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).asBytes();
  }
}
