package dev.redoubt.server.command;

import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;

/** Arguments that count something, each with the error that Redis gives for a bad one. */
public final class Counts {
  private Counts() {}

  public static long notNegative(Call call, int index) {
    return call.integer(index, 0, Long.MAX_VALUE, "ERR value is out of range, must be positive");
  }

  public static long ofKeys(Call call, int index) {
    return call.integer(index, 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
  }

  /** Reads {@code [COUNT count]} at the end of a request that pops from one of several keys. */
  public static long toPop(Call call, int index) {
    if (index == call.count()) {
      return 1;
    }
    if (!call.arg(index).is("COUNT")) {
      throw CommandException.syntax();
    }
    long count = call.integer(index + 1, 1, Long.MAX_VALUE, "ERR count should be greater than 0");
    if (index + 2 < call.count()) {
      throw CommandException.syntax();
    }
    return count;
  }

  /** The value of an option for which 0 means no bound. */
  public static long bound(Call call, int index, String option) {
    long bound = call.integer(index, 0, Long.MAX_VALUE, "ERR " + option + " can't be negative");
    return bound == 0 ? Long.MAX_VALUE : bound;
  }
}
