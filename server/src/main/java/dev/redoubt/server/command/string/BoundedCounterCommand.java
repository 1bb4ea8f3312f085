package dev.redoubt.server.command.string;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;

import com.google.common.math.LongMath;
import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.command.ExtendedFloat;
import dev.redoubt.server.command.ExtendedFloats;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * {@code INCREX}: a counter with bounds and a deadline, as a rate limiter needs. One instance holds
 * the options of each call in turn.
 */
public final class BoundedCounterCommand {
  private static final Event BY_FLOAT = new Event("incrbyfloat", EventClass.STRING);
  private static final String NOT_AN_INTEGER = " is not an integer or out of range";
  private static final String LOWER = "LBOUND";
  private static final String UPPER = "UBOUND";

  private long increment;
  private @Nullable ExtendedFloat decimalIncrement;
  private boolean saturates;
  private boolean persists;
  private boolean keepsEarlierDeadline;
  private @Nullable Expiration expiration;

  // Where the values of options stand, or 0.
  private int incrementIndex;
  private int lowerIndex;
  private int upperIndex;
  private int amountIndex;

  private BoundedCounterCommand() {}

  public static void declare(CommandTable table) {
    table
        .family("string", Category.STRING)
        .write(
            "INCREX key [BYFLOAT increment|BYINT increment] [SATURATE] [LBOUND bound] [UBOUND"
                + " bound] ["
                + Expiration.SYNTAX
                + "|PERSIST] [ENX]",
            "Adds to a number within bounds, and says when it expires.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .event("incrby")
        .runs(new BoundedCounterCommand()::run);
  }

  private void run(Call call) {
    increment = 1;
    decimalIncrement = null;
    expiration = null;
    saturates = persists = keepsEarlierDeadline = false;
    incrementIndex = lowerIndex = upperIndex = 0;
    for (int i = 2; i < call.count(); i++) {
      i += readOption(call, i) ? 1 : 0;
    }
    if (decimalIncrement == null) {
      addInteger(call);
    } else {
      addDecimal(call, decimalIncrement);
    }
  }

  /** Says whether the option has a value. */
  private boolean readOption(Call call, int index) {
    Slice option = call.arg(index);
    boolean timed = expiration != null || persists;
    if (option.is("SATURATE") && !saturates) {
      saturates = true;
    } else if (option.is("PERSIST") && !timed && !keepsEarlierDeadline) {
      persists = true;
    } else if (option.is("ENX") && !keepsEarlierDeadline && !persists) {
      keepsEarlierDeadline = true;
    } else {
      readValue(call, option, index + 1, timed);
      return true;
    }
    return false;
  }

  private void readValue(Call call, Slice option, int index, boolean timed) {
    if (index == call.count()) {
      throw CommandException.syntax();
    }
    if (option.is("BYINT") && incrementIndex == 0) {
      incrementIndex = index;
      increment = integer(call, index, "Increment", 0);
    } else if (option.is("BYFLOAT") && incrementIndex == 0) {
      incrementIndex = index;
      decimalIncrement = decimal(call, index, "Increment", ExtendedFloat.ZERO);
      if (decimalIncrement.isInfinite()) {
        throw new CommandException("ERR BYFLOAT increment cannot be Infinity");
      }
    } else if (option.is(LOWER) && lowerIndex == 0) {
      lowerIndex = index;
    } else if (option.is(UPPER) && upperIndex == 0) {
      upperIndex = index;
    } else {
      expiration = Expiration.named(option);
      amountIndex = index;
      if (expiration == null || timed) {
        throw CommandException.syntax();
      }
    }
  }

  private void addInteger(Call call) {
    long lower = integer(call, lowerIndex, LOWER, Long.MIN_VALUE);
    long upper = integer(call, upperIndex, UPPER, Long.MAX_VALUE);
    long deadline = deadline(call, lower > upper);
    Entry entry = call.key(1);
    long old = CounterCommands.integerIn(entry.asString());
    long sum = Math.clamp(LongMath.saturatedAdd(old, increment), lower, upper);
    boolean exact = sum == old + increment && (sum < old) == (increment < 0);
    boolean applies = exact || saturates;
    if (applies && (sum < old) != (sum - old < 0)) {
      throw new CommandException("ERR applied increment would overflow");
    }
    call.reply().array(2);
    call.reply().integer(applies ? sum : old);
    call.reply().integer(applies ? sum - old : 0);
    if (applies && survives(call, entry, deadline)) {
      entry.asString().setInteger(sum);
      finish(call, entry, deadline);
    }
  }

  private void addDecimal(Call call, ExtendedFloat step) {
    ExtendedFloat lower = decimal(call, lowerIndex, LOWER, ExtendedFloat.LARGEST.negated());
    ExtendedFloat upper = decimal(call, upperIndex, UPPER, ExtendedFloat.LARGEST);
    long deadline = deadline(call, lower.exceeds(upper));
    Entry entry = call.key(1);
    ExtendedFloat old = CounterCommands.decimalIn(entry.asString());
    if (old.isInfinite()) {
      throw new CommandException("ERR value cannot be Infinity");
    }
    ExtendedFloat sum = old.plus(step);
    ExtendedFloat bounded = sum.exceeds(upper) ? upper : lower.exceeds(sum) ? lower : sum;
    boolean applies = saturates || (bounded.equals(sum) && !sum.isInfinite());
    ExtendedFloat result = applies ? bounded : old;
    ExtendedFloat applied = result.plus(old.negated());
    if (result.isInfinite() || applied.isInfinite()) {
      throw new CommandException("ERR applied increment would be Infinity");
    }
    byte[] digits = result.spell();
    call.reply().array(2);
    call.reply().real(digits);
    call.reply().real(applied.spell());
    if (applies && survives(call, entry, deadline)) {
      entry.asString().setDecimal(digits);
      call.events().use(BY_FLOAT);
      finish(call, entry, deadline);
    }
  }

  /** Makes the last checks of the options. */
  private long deadline(Call call, boolean boundsCross) {
    if (boundsCross) {
      throw new CommandException("ERR LBOUND can't be greater than UBOUND");
    }
    if (expiration != null) {
      return expiration.positiveDeadline(call, amountIndex);
    }
    if (keepsEarlierDeadline) {
      throw new CommandException("ERR ENX flag requires an expiration");
    }
    return Entry.NEVER;
  }

  private boolean retimes(Entry entry) {
    boolean timed = entry.deadline() != Entry.NEVER;
    return expiration != null ? !(keepsEarlierDeadline && timed) : persists && timed;
  }

  /** Deletes the key if it is to get a deadline that has passed. */
  private boolean survives(Call call, Entry entry, long deadline) {
    boolean expires = expiration != null && retimes(entry) && call.keyspace().isPast(deadline);
    if (expires) {
      Expiration.expireNow(call, entry);
    }
    return !expires;
  }

  private void finish(Call call, Entry entry, long deadline) {
    if (retimes(entry)) {
      entry.setDeadline(deadline);
    }
    StringValue counter = entry.asString();
    StringCommands.logSet(call, entry, counter.range(0, counter.length()), entry.deadline());
  }

  private static long integer(Call call, int index, String name, long usual) {
    if (index == 0) {
      return usual;
    }
    long value = Integers.parse(call.arg(index));
    if (!Integers.isValid(call.arg(index), value)) {
      throw new CommandException("ERR " + name + NOT_AN_INTEGER);
    }
    return value;
  }

  private static ExtendedFloat decimal(Call call, int index, String name, ExtendedFloat usual) {
    ExtendedFloat value = index == 0 ? usual : ExtendedFloats.parse(call.arg(index));
    if (value == null) {
      throw new CommandException("ERR " + name + " is not a valid float");
    }
    return value;
  }
}
