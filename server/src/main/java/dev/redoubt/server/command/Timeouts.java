package dev.redoubt.server.command;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Wait;
import dev.redoubt.server.storage.ValueType;

/** How long a blocking command may wait, in milliseconds. 0 is for ever. */
public final class Timeouts {
  /** For the form of a command that does not block. */
  public static final long NO_WAIT = -1;

  private Timeouts() {}

  /** The seconds may have a fraction. */
  public static long fromSeconds(Call call, int index) {
    double seconds = Doubles.parse(call.arg(index));
    if (Double.isNaN(seconds)) {
      seconds = beyondADouble(call.arg(index));
    }
    return checked(call, (long) Math.ceil(seconds * 1000));
  }

  /** Redis reads a timeout with more range than a double has. */
  private static double beyondADouble(Slice text) {
    ExtendedFloat seconds = ExtendedFloats.parse(text);
    if (seconds == null) {
      throw new CommandException("ERR timeout is not a float or out of range");
    }
    return seconds.signum() * (seconds.exponent() < 0 ? Double.MIN_VALUE : Double.MAX_VALUE);
  }

  public static long fromMillis(Call call, int index) {
    return checked(
        call,
        call.integer(
            index,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            "ERR timeout is not an integer or out of range"));
  }

  /** Waits until one of the keys holds {@code type}, and then runs the command again. */
  public static void block(Call call, ValueType type, int firstKey, int endKey, long millis) {
    if (millis == NO_WAIT) {
      call.reply().nilArray();
    } else {
      Wait wait =
          new Wait(type, firstKey, endKey, millis, false, Wait.NO_TEAM, call.command().handler());
      call.engine().blocking().block(call, wait);
    }
  }

  private static long checked(Call call, long millis) {
    if (millis < 0) {
      throw new CommandException("ERR timeout is negative");
    }
    if (millis > Long.MAX_VALUE - call.now()) {
      throw new CommandException("ERR timeout is out of range");
    }
    return millis;
  }
}
