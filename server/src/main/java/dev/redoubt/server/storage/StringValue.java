package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A key seen as a string. The value's bytes are the string, even if it is a number, or else the
 * header of a {@link LongString}.
 */
public final class StringValue {
  /** Redis calls a string {@code embstr} when it shares a cache line with its key. */
  private static final int MAX_EMBEDDED_BYTES = 41;

  private final Entry entry;
  private final Slice view = new Slice();

  StringValue(Entry entry) {
    this.entry = entry;
  }

  public boolean exists() {
    return entry.exists();
  }

  public int length() {
    return isLong() ? LongString.length(entry.value()) : entry.valueLength();
  }

  /** Null if the key is missing. */
  public @Nullable Slice get() {
    return exists() ? bytes() : null;
  }

  /** Empty if the key is missing. */
  public Slice bytes() {
    return range(0, length());
  }

  /**
   * Whether a range of this length can be lent. It must be nearly all of the string, because a loan
   * holds on to all of it, and has a write copy all of it.
   */
  public boolean canLend(int length) {
    return isLong() && callsForBlock(length) && length >= length() - length() / 8;
  }

  /** A range that it {@link #canLend}. */
  public Loan lend(int offset, int length) {
    return entry.heap.loans().lend(address(), range(offset, length));
  }

  public Slice range(int offset, int length) {
    return view.set(address() + offset, length);
  }

  /** Keeps the deadline. */
  public void setInteger(long number) {
    Integers.write(number, renew(Encoding.STRING, Integers.length(number), entry.deadline()));
  }

  /** Keeps the deadline. */
  public void setDecimal(byte[] text) {
    long start = renew(Encoding.DECIMAL_STRING, text.length, entry.deadline());
    Memory.copy(text, 0, start, text.length);
  }

  /** Writes over the string from {@code offset} on, first padding it with zeros to reach there. */
  public void write(int offset, Slice bytes) {
    beforeWrite(offset, bytes.length());
    grow(offset + bytes.length(), offset);
    bytes.copyTo(address() + offset);
  }

  /** Adds zeros to a shorter or missing string, and returns all of it for reading. */
  public Slice padTo(int length) {
    grow(length, length);
    return bytes();
  }

  /** All of a string that exists, for writing in place. */
  public Slice edit() {
    entry.beforeChange();
    leaveLentBlock();
    return bytes();
  }

  /** All of a string that exists, for writing to one range of it in place. */
  public Slice edit(int offset, int length) {
    beforeWrite(offset, length);
    return bytes();
  }

  /** As {@link #edit()}, with room for {@code inserted} bytes in place of {@code removed} ones. */
  public Slice splice(int offset, int removed, int inserted) {
    int tail = edit().length() - offset - removed;
    int length = Math.addExact(length(), inserted - removed);
    if (inserted > removed) {
      setLength(length);
    }
    Memory.copy(address() + offset + removed, address() + offset + inserted, tail);
    setLength(length);
    return bytes();
  }

  long address() {
    return isLong() ? LongString.block(entry.value()) : entry.value();
  }

  void overwrite(Slice bytes, long deadline) {
    int length = bytes.length();
    boolean raw = length > Integers.MAX_LENGTH && !fitsBesideKey(length);
    bytes.copyTo(renew(raw ? Encoding.RAW_STRING : Encoding.STRING, length, deadline));
  }

  /** Replaces whatever the key holds, and returns where the new string's bytes go. */
  long renew(Encoding ifShort, int length, long deadline) {
    return callsForBlock(length)
        ? renewLong(length, deadline)
        : entry.overwrite(ifShort, length, deadline);
  }

  private long renewLong(int length, long deadline) {
    entry.noteChange();
    if (isLong() && !entry.isBeingSaved()) {
      entry.resize(deadline, LongString.HEADER_BYTES, LongString.HEADER_BYTES);
      LongString.renew(entry.heap, entry.value(), length);
    } else {
      moveInto(entry.heap.allocator().allocate(length), length, deadline);
    }
    return address();
  }

  private void moveInto(long block, int length, long deadline) {
    long header = entry.overwrite(Encoding.LONG_STRING, LongString.HEADER_BYTES, deadline);
    LongString.create(header, block, length);
  }

  private void beforeWrite(int offset, int length) {
    if (entry.beforePartialChange() instanceof StringSave save) {
      save.beforeWrite(offset, length);
    }
    if (offset < length()) {
      leaveLentBlock();
    }
  }

  private void leaveLentBlock() {
    if (isLong()) {
      LongString.leaveLentBlock(entry.heap, entry.value());
    }
  }

  /** Of the new bytes, only those before {@code zerosEnd} are cleared. */
  private void grow(int length, int zerosEnd) {
    int oldLength = length();
    if (exists()) {
      setLength(Math.max(length, oldLength));
    } else {
      renew(Encoding.RAW_STRING, length, entry.deadline());
    }
    if (zerosEnd > oldLength) {
      Memory.fill(address() + oldLength, zerosEnd - oldLength, 0);
    }
  }

  /** Keeps the bytes that fit. The string is raw from now on, even if its length is the same. */
  private void setLength(int length) {
    int oldLength = length();
    if (!isLong()) {
      entry.relabel(Encoding.RAW_STRING);
    }
    if (length == oldLength) {
      return;
    }
    entry.noteChange();
    int keptBytes = Math.min(length, oldLength);
    if (isLong()) {
      LongString.setLength(entry.heap, entry.value(), length);
    } else if (callsForBlock(length)) {
      long block = entry.heap.allocator().allocate(length);
      Memory.copy(entry.value(), block, keptBytes);
      moveInto(block, length, entry.deadline());
    } else {
      entry.resize(entry.deadline(), length, keptBytes);
    }
  }

  private boolean isLong() {
    return entry.encoding() == Encoding.LONG_STRING && exists();
  }

  private boolean callsForBlock(int length) {
    return length >= entry.heap.limits().longStringBytes;
  }

  String encodingLabel() {
    if (entry.encoding() == Encoding.STRING && Integers.isValid(range(0, length()))) {
      return "int";
    }
    return (fitsBesideKey(length()) ? entry.encoding() : Encoding.RAW_STRING).label;
  }

  private boolean fitsBesideKey(int length) {
    return entry.key().length() + length <= MAX_EMBEDDED_BYTES;
  }
}
