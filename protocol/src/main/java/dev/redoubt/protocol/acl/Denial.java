package dev.redoubt.protocol.acl;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;

/**
 * Why a request is refused.
 *
 * @param object the name of the command, key or channel
 */
public record Denial(Reason reason, String object) {
  private static final int MAX_OBJECT_BYTES = 4096;

  /** In the order in which a request is checked. */
  public enum Reason {
    AUTH,
    COMMAND,
    KEY,
    CHANNEL,
    /** A certificate names no user who is on. */
    TLS_CERT;

    String word() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  /**
   * Stands for a refusal of the word at {@code index}, and grows with how far the request got. Of
   * several selectors' refusals the furthest is told, so the others need never be made.
   */
  @SuppressWarnings("EnumOrdinal") // It is never stored.
  static long place(Reason reason, int index) {
    return (long) reason.ordinal() << Integer.SIZE | index;
  }

  @SuppressWarnings("EnumOrdinal")
  static Denial at(long place, Operation operation, Args args) {
    Reason reason = Reason.values()[(int) (place >> Integer.SIZE)];
    if (reason == Reason.COMMAND) {
      return new Denial(reason, operation.name());
    }
    Slice word = args.get((int) place);
    Slice start = new Slice().set(word.address(), Math.min(word.length(), MAX_OBJECT_BYTES));
    return new Denial(reason, start.toLatin1());
  }

  /** For the user who was refused, without an error code. */
  public String message(User user) {
    return reason == Reason.COMMAND ? inFull(user) : "No permissions to access a " + reason.word();
  }

  String inFull(User user) {
    String verb = reason == Reason.COMMAND ? "run" : "access";
    return "User %s has no permissions to %s the '%s' %s"
        .formatted(user.name(), verb, object, reason.word());
  }
}
