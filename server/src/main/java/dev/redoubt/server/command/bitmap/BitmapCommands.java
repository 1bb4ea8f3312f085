package dev.redoubt.server.command.bitmap;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.StringValue;
import dev.redoubt.server.storage.bitmap.BitCounter;
import dev.redoubt.server.storage.bitmap.Bits;

/** Setting, counting and finding single bits. */
public final class BitmapCommands {
  static final String BAD_OFFSET = "ERR bit offset is not an integer or out of range";

  private BitmapCommands() {}

  public static void declare(CommandTable table) {
    BitCounter counter = BitCounter.forThisProcessor();
    CommandFamily bitmaps = table.family("bitmap", Category.BITMAP);
    bitmaps
        .write("SETBIT key offset bit", "Sets or clears a bit, and returns what it was.")
        .flags(DENYOOM)
        .key(READ_AND_UPDATE)
        .runs(BitmapCommands::setbit);
    bitmaps
        .read("GETBIT key offset", "Fetches a bit.")
        .flags(FAST)
        .key(READ)
        .runs(BitmapCommands::getbit);
    bitmaps
        .read("BITCOUNT key [start end [BYTE|BIT]]", "Counts the bits that are set.")
        .key(READ)
        .runs(call -> bitcount(call, counter));
    bitmaps
        .read("BITPOS key bit [start [end [BYTE|BIT]]]", "Finds the first set or clear bit.")
        .key(READ)
        .runs(BitmapCommands::bitpos);
    BitOpCommand.declare(bitmaps);
    BitFieldCommands.declare(bitmaps);
  }

  static long maxOffset(Call call) {
    return call.maxStringBytes() * Byte.SIZE - 1;
  }

  private static void setbit(Call call) {
    long offset = call.integer(2, 0, maxOffset(call), BAD_OFFSET);
    long bit = call.integer(3, 0, 1, "ERR bit is not an integer or out of range");
    StringValue string = call.key(1).asString();
    RequestLimits.checkGrowth(call, offset / Byte.SIZE - string.length());
    Slice bytes = string.padTo(Bits.bytesFor(offset + 1));
    long old = Bits.get(bytes, offset, 1);
    if (old != bit) {
      Bits.set(string.edit((int) (offset / Byte.SIZE), 1), offset, 1, bit);
    }
    call.reply().integer(old);
  }

  private static void getbit(Call call) {
    long offset = call.integer(2, 0, maxOffset(call), BAD_OFFSET);
    call.reply().integer(Bits.get(call.key(1).asString().bytes(), offset, 1));
  }

  private static void bitcount(Call call, BitCounter counter) {
    if (call.count() == 3 || call.count() > 5) {
      throw CommandException.syntax();
    }
    long start = call.count() > 2 ? call.integer(2) : 0;
    long end = call.count() > 3 ? call.integer(3) : -1;
    int unitBits = unitBits(call, 4);
    Slice bytes = call.key(1).asString().bytes();
    Range range = Range.of(start, end, unitBits, bytes);
    boolean empty = range.isEmpty() || (start < 0 && start > end);
    call.reply().integer(empty ? 0 : counter.count(bytes, range.first, range.last));
  }

  private static void bitpos(Call call) {
    long bit = call.integer(2);
    if (bit != 0 && bit != 1) {
      throw new CommandException("ERR The bit argument must be 1 or 0.");
    }
    if (call.count() > 6) {
      throw CommandException.syntax();
    }
    boolean hasEnd = call.count() > 4;
    long start = call.count() > 3 ? call.integer(3) : 0;
    int unitBits = unitBits(call, 5);
    long end = hasEnd ? call.integer(4) : -1;

    StringValue string = call.key(1).asString();
    Range range = Range.of(start, end, unitBits, string.bytes());
    if (range.isEmpty()) {
      call.reply().integer(bit == 0 && !string.exists() ? 0 : Bits.NOT_FOUND);
      return;
    }
    long found = Bits.find(string.bytes(), bit == 1, range.first, range.last);
    boolean runsIntoZeros = found == Bits.NOT_FOUND && bit == 0 && !hasEnd;
    call.reply().integer(runsIntoZeros ? range.last + 1 : found);
  }

  private static int unitBits(Call call, int index) {
    if (index >= call.count() || call.arg(index).is("BYTE")) {
      return Byte.SIZE;
    }
    if (call.arg(index).is("BIT")) {
      return 1;
    }
    throw CommandException.syntax();
  }

  /** The offsets of two bits and those between. */
  private record Range(long first, long last) {
    /** A negative index counts from the end, and one before the start means the first unit. */
    static Range of(long start, long end, int unitBits, Slice bytes) {
      long units = (long) bytes.length() * Byte.SIZE / unitBits;
      long first = Math.clamp(start < 0 ? units + start : start, 0, units);
      long last = Math.min(Math.max(end < 0 ? units + end : end, 0), units - 1);
      return new Range(first * unitBits, (last + 1) * unitBits - 1);
    }

    boolean isEmpty() {
      return first > last;
    }
  }
}
