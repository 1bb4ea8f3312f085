package dev.redoubt.protocol.acl;

/** A refused {@code ACL} command. The message is the error reply. */
public class AclException extends RuntimeException {
  AclException(String problem) {
    super("ERR " + problem, null, false, false);
  }

  String problem() {
    return String.valueOf(getMessage()).substring("ERR ".length());
  }
}
