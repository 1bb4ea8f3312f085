package dev.redoubt.server.command.bitmap;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.bitmap.BitCombiner;
import dev.redoubt.server.storage.bitmap.BitCombiner.Operator;
import java.util.ArrayList;
import java.util.List;

/** Combining whole bitmaps. */
final class BitOpCommand {
  private static final Operator[] OPERATORS = Operator.values();
  private static final Slice SET = Slice.constant("SET");
  private static final Slice DEL = Slice.constant("DEL");
  private static final int FIRST_SOURCE = 3;

  private final BitCombiner combiner = new BitCombiner();

  private BitOpCommand() {}

  static void declare(CommandFamily bitmaps) {
    bitmaps
        .write(
            "BITOP <AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE> destination key...",
            "Combines bitmaps and stores the result.")
        .flags(DENYOOM)
        .skipWord()
        .key(OVERWRITE)
        .keys(READ)
        .event("set")
        .runs(new BitOpCommand()::bitop);
  }

  private void bitop(Call call) {
    Operator operator = call.keyword(1, OPERATORS, CommandException.SYNTAX);
    checkSourceCount(operator, call.count() - FIRST_SOURCE);

    Entry destination = call.key(2);
    List<Slice> sources = new ArrayList<>(call.count() - FIRST_SOURCE);
    boolean inPlace = false;
    int length = 0;
    for (int i = FIRST_SOURCE; i < call.count(); i++) {
      // A write moves the destination's view along, and would leave a second entry's behind.
      boolean isDestination = call.arg(i).contentEquals(destination.key());
      Slice source = (isDestination ? call.countRead(destination) : call.key(i)).asString().bytes();
      sources.add(source);
      inPlace |= isDestination;
      length = Math.max(length, source.length());
    }

    boolean logsResult = operator.setsFirstAgainstOthers() || operator == Operator.ONE;
    if (length > 0) {
      long logBytes = logsResult ? RequestLimits.bytesToLog(call, length) : 0;
      RequestLimits.checkGrowth(call, logBytes + length - reusableBytes(destination));
      combiner.combine(operator, sources, makeRoom(destination, length, inPlace));
    } else if (destination.exists()) {
      destination.delete();
    }
    if (logsResult) {
      logResult(call, destination);
    }
    call.reply().integer(length);
  }

  /** For the operators that Valkey lacks. */
  private static void logResult(Call call, Entry destination) {
    if (destination.exists()) {
      call.logAs(SET).add(destination.key()).add(destination.asString().bytes());
    } else {
      call.logAs(DEL).add(destination.key());
    }
  }

  private static int reusableBytes(Entry destination) {
    return destination.exists() && destination.type() == ValueType.STRING
        ? destination.asString().length()
        : 0;
  }

  private static Slice makeRoom(Entry destination, int length, boolean inPlace) {
    if (!inPlace) {
      return destination.setBlankString(length);
    }
    destination.asString().padTo(length);
    destination.countAsReplaced();
    return destination.asString().edit();
  }

  private static void checkSourceCount(Operator operator, int count) {
    if (operator == Operator.NOT && count != 1) {
      throw new CommandException("ERR BITOP NOT must be called with a single source key.");
    }
    if (operator.setsFirstAgainstOthers() && count < 2) {
      throw new CommandException(
          "ERR BITOP " + operator + " must be called with at least two source keys.");
    }
  }
}
