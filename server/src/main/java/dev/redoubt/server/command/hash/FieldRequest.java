package dev.redoubt.server.command.hash;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words of a command that sets the deadlines of fields: a counted list of fields, and options
 * on either side of it. One instance is read again for each call.
 */
final class FieldRequest {
  static final Slice FIELDS = Slice.constant("FIELDS");

  enum Condition {
    NX,
    XX,
    GT,
    LT,
    FNX,
    FXX
  }

  private static final List<Condition> OF_DEADLINES =
      List.of(Condition.NX, Condition.XX, Condition.GT, Condition.LT);
  private static final List<Condition> OF_FIELDS = List.of(Condition.FNX, Condition.FXX);

  /** The index of the first field, and the one past the list. */
  int first;

  int end;
  @Nullable Condition condition;

  /** Or {@link Entry#NEVER} to remove it, or {@link Entry#SAME_DEADLINE} to leave it. */
  long deadline;

  /** Checks {@code key FIELDS numfields field...}, and returns the count. */
  static int countPlainFields(Call call) {
    if (!call.arg(2).is("FIELDS")) {
      throw new CommandException(
          "ERR Mandatory argument FIELDS is missing or not at the right position");
    }
    long fields =
        call.integer(3, 1, Long.MAX_VALUE, "ERR Number of fields must be a positive integer");
    if (fields != call.count() - 4) {
      throw new CommandException(
          "ERR The `numfields` parameter must match the number of arguments");
    }
    return (int) fields;
  }

  void readExpire(Call call, Expiration expiration) {
    begin(expiration.fieldDeadline(call, 2));
    boolean conflict = false;
    for (int i = 3; i < call.count(); i++) {
      Condition named = named(call.arg(i), OF_DEADLINES);
      if (named == null) {
        if (call.arg(i).is("FIELDS") && first == 0 && i + 2 >= call.count()) {
          throw new CommandException(
              "ERR FIELDS requires at least numfields and one field argument");
        }
        i = readFields(call, i, 1, "ERR Parameter `numFields` should be greater than 0");
      } else {
        conflict |= condition != null && condition != named;
        condition = named;
      }
    }
    requireFields();
    if (conflict) {
      throw new CommandException("ERR Multiple condition flags specified");
    }
  }

  void readGet(Call call) {
    read(call, false, "PERSIST", Entry.SAME_DEADLINE, Entry.NEVER);
  }

  void readSet(Call call) {
    read(call, true, "KEEPTTL", Entry.NEVER, Entry.SAME_DEADLINE);
  }

  /** {@code keyword} stands for the deadline {@code instead} of the {@code usual} one. */
  private void read(Call call, boolean stores, String keyword, long usual, long instead) {
    begin(usual);
    for (int i = 2; i < call.count(); i++) {
      Expiration expiration = Expiration.named(call.arg(i));
      Condition named = stores ? named(call.arg(i), OF_FIELDS) : null;
      if (expiration != null || call.arg(i).is(keyword)) {
        if (deadline != usual) {
          throw onlyOneOf("EX, PX, EXAT, PXAT or " + keyword);
        }
        if (expiration != null && ++i == call.count()) {
          throw new CommandException("ERR missing expire time");
        }
        deadline = expiration == null ? instead : expiration.fieldDeadline(call, i);
      } else if (named == null) {
        i = readFields(call, i, stores ? 2 : 1, "ERR invalid number of fields");
      } else if (condition == null) {
        condition = named;
      } else {
        throw onlyOneOf("FXX or FNX");
      }
    }
    requireFields();
  }

  private void begin(long usualDeadline) {
    first = 0;
    condition = null;
    deadline = usualDeadline;
  }

  /** Returns the index of the list's last word. */
  private int readFields(Call call, int index, int wordsPerField, String badCount) {
    if (!call.arg(index).is("FIELDS")) {
      throw new CommandException("ERR unknown argument: " + call.arg(index).toCString());
    }
    if (first != 0) {
      throw new CommandException("ERR FIELDS keyword specified multiple times");
    }
    if (index + 1 == call.count()) {
      throw CommandException.wrongArity(call.command());
    }
    long words = wordsPerField * call.integer(index + 1, 1, Integer.MAX_VALUE, badCount);
    first = index + 2;
    if (first + words > call.count()) {
      throw new CommandException("ERR wrong number of arguments");
    }
    end = first + (int) words;
    return end - 1;
  }

  private void requireFields() {
    if (first == 0) {
      throw new CommandException("ERR missing FIELDS argument");
    }
  }

  private static @Nullable Condition named(Slice word, List<Condition> candidates) {
    for (int i = 0; i < candidates.size(); i++) {
      if (word.is(candidates.get(i).name())) {
        return candidates.get(i);
      }
    }
    return null;
  }

  private static CommandException onlyOneOf(String options) {
    return new CommandException("ERR Only one of " + options + " arguments can be specified");
  }
}
