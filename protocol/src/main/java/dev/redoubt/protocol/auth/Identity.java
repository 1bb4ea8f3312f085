package dev.redoubt.protocol.auth;

import com.google.common.hash.HashCode;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.protocol.acl.User;

/** Who one connection is. One thread changes it at a time, and any may ask {@link #mustSignIn}. */
public final class Identity {
  private static final HashCode NO_PASSWORD = Rights.hash(new byte[0]);

  private final Gate gate;
  private User user;
  private HashCode password = NO_PASSWORD;
  private volatile boolean signedIn;

  /** That of a new connection: the default user, signed in if that takes no password. */
  public Identity(Gate gate) {
    this.gate = gate;
    user = gate.users().defaultUser();
    signedIn = !gate.requiresPassword();
  }

  /** One that no rule restricts. */
  public static Identity superuser(Gate gate) {
    var identity = new Identity(gate);
    identity.user = User.SUPERUSER;
    identity.signedIn = true;
    return identity;
  }

  public User user() {
    return user;
  }

  public boolean mustSignIn() {
    return !signedIn && gate.requiresPassword();
  }

  /** Whether what it signed in with would still be accepted. */
  public boolean isCurrent() {
    return user.rights().accepts(password);
  }

  /** Says whether it worked. If not, the connection stays who it was. */
  public boolean signIn(String name, byte[] guess) {
    HashCode hash = Rights.hash(guess);
    User found = gate.identify(name, hash);
    if (found != null) {
      user = found;
      password = hash;
      signedIn = true;
    }
    return found != null;
  }

  public void reset() {
    user = gate.users().defaultUser();
    password = NO_PASSWORD;
    signedIn = !gate.requiresPassword();
  }
}
