package dev.redoubt.protocol.auth;

import dev.redoubt.protocol.acl.Users;

/**
 * What this process presents to another.
 *
 * @param user empty for the default user
 * @param password empty for none
 */
public record Credentials(String user, String password) {
  public static final Credentials NONE = new Credentials("", "");

  public boolean isEmpty() {
    return equals(NONE);
  }

  /** The request that presents them. */
  public String[] authCommand() {
    return user.isEmpty() ? new String[] {"AUTH", password} : new String[] {"AUTH", user, password};
  }

  /** The part of an answer to {@link #authCommand} that is fit to log: an error may quote it. */
  public static String withoutQuotes(String answer) {
    return answer.substring(0, (answer + "'").indexOf('\''));
  }

  @Override
  public String toString() {
    return user.isEmpty() ? Users.DEFAULT : user;
  }
}
