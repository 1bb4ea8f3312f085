package dev.redoubt.protocol.acl;

/** A name, whose rights may change under the clients that signed in with it. */
public final class User {
  /** Stands for the process itself, and for a replica's primary. It is in no list. */
  public static final User SUPERUSER = new User("(superuser)", Rights.everything());

  private final String name;
  private volatile Rights rights;
  private volatile boolean unrestricted;
  private volatile boolean deleted;

  User(String name, Rights rights) {
    this.name = name;
    this.rights = rights;
    unrestricted = rights.allowsAll();
  }

  public String name() {
    return name;
  }

  public Rights rights() {
    return rights;
  }

  /** If so, there is nothing to check. */
  public boolean isUnrestricted() {
    return unrestricted;
  }

  public boolean isDeleted() {
    return deleted;
  }

  void grant(Rights changed) {
    rights = changed;
    unrestricted = changed.allowsAll();
  }

  void delete() {
    grant(new Rights(false));
    deleted = true;
  }
}
