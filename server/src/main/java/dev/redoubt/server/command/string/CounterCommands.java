package dev.redoubt.server.command.string;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.ExtendedFloat;
import dev.redoubt.server.command.ExtendedFloats;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.StringValue;

/** Arithmetic on strings that spell numbers. A missing key counts as zero. */
public final class CounterCommands {

  private CounterCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily strings = table.family("string", Category.STRING);
    counter(strings, "INCR key", "Adds one to an integer.", call -> add(call, 1));
    counter(strings, "DECR key", "Takes one from an integer.", call -> add(call, -1));
    counter(
        strings, "INCRBY key increment", "Adds to an integer.", call -> add(call, call.integer(2)));
    counter(
        strings,
        "DECRBY key decrement",
        "Takes from an integer.",
        call -> add(call, negated(call.integer(2))));
    strings
        .write("INCRBYFLOAT key increment", "Adds to a decimal.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .runs(CounterCommands::addFloat);
  }

  private static void counter(
      CommandFamily strings, String usage, String summary, Command.Handler handler) {
    strings
        .write(usage, summary)
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .event("incrby")
        .runs(handler);
  }

  public static long negated(long decrement) {
    if (decrement == Long.MIN_VALUE) {
      throw new CommandException("ERR decrement would overflow");
    }
    return -decrement;
  }

  public static long sum(long value, long increment) {
    long sum = value + increment;
    if (((value ^ sum) & (increment ^ sum)) < 0) {
      throw new CommandException("ERR increment or decrement would overflow");
    }
    return sum;
  }

  static long integerIn(StringValue counter) {
    Slice text = counter.get();
    long value = text == null ? 0 : Integers.parse(text);
    if (text != null && !Integers.isValid(text, value)) {
      throw CommandException.notAnInteger();
    }
    return value;
  }

  static ExtendedFloat decimalIn(StringValue counter) {
    Slice text = counter.get();
    ExtendedFloat value = text == null ? ExtendedFloat.ZERO : ExtendedFloats.parse(text);
    if (value == null) {
      throw CommandException.notAFloat();
    }
    return value;
  }

  private static void add(Call call, long increment) {
    StringValue counter = call.key(1).asString();
    long sum = sum(integerIn(counter), increment);
    counter.setInteger(sum);
    call.reply().integer(sum);
  }

  private static void addFloat(Call call) {
    Entry entry = call.key(1);
    StringValue counter = entry.asString();
    ExtendedFloat value = decimalIn(counter);
    ExtendedFloat increment = ExtendedFloats.parse(call.arg(2));
    if (increment == null) {
      throw CommandException.notAFloat();
    }
    counter.setDecimal(value.spellSum(increment));
    Slice sum = counter.range(0, counter.length());
    call.reply().bulk(sum);
    StringCommands.logSet(call, entry, sum, Entry.SAME_DEADLINE);
  }
}
