package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * A small set of integers in its entry, ascending, each in as many bytes as the largest needs. The
 * key must exist.
 *
 * <pre>
 * | bytes per integer, 1 to 8 (1) | integer | integer | ..
 * </pre>
 */
final class IntegerRows implements MemberRows {
  /** Whatever the settings allow, offsets within a value stay far from overflowing. */
  static final int MAX_SIZE = 1 << 26;

  private static final int HEADER_BYTES = 1;

  private final Entry entry;

  IntegerRows(Entry entry) {
    this.entry = entry;
  }

  boolean isInUse() {
    return entry.exists() && entry.encoding() == Encoding.INTEGER_SET;
  }

  /** Replaces a missing key, or a value that has no structure, with these ascending numbers. */
  void fill(long... numbers) {
    int width = 1;
    for (long number : numbers) {
      width = Math.max(width, widthOf(number));
    }
    fill(numbers, width);
  }

  private void fill(long[] numbers, int width) {
    long start = entry.recode(Encoding.INTEGER_SET, HEADER_BYTES + numbers.length * width);
    Memory.putByte(start, width);
    for (int i = 0; i < numbers.length; i++) {
      write(at(i, width), width, numbers[i]);
    }
  }

  long[] toArray() {
    int width = width();
    return LongStream.range(0, size()).map(i -> read(at(i, width), width)).toArray();
  }

  @Override
  public long size() {
    return ((long) entry.valueLength() - HEADER_BYTES) / width();
  }

  @Override
  public long find(Slice name) {
    long number = Integers.parse(name);
    return Integers.isValid(name, number) ? find(number) : 0;
  }

  @Override
  public void match(MemberBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      batch.setMatch(i, batch.holdsNumbers() ? find(batch.number(i)) : find(batch.member(i)));
    }
  }

  private long find(long number) {
    int index = search(number);
    return index < 0 ? 0 : at(index, width());
  }

  /** The spelling lasts until the keyspace spells another number. */
  @Override
  public Slice name(long row, Slice view) {
    return entry.heap.speller().spell(read(row, width()), view);
  }

  @Override
  public void forEach(LongConsumer visitor) {
    int width = width();
    for (long i = 0, size = size(); i < size; i++) {
      visitor.accept(at(i, width));
    }
  }

  @Override
  public long list(long position, int count, MemberBatch batch) {
    int width = width();
    long end = Math.min(position + count, size());
    for (long i = position; i < end; i++) {
      batch.addNumber(read(at(i, width), width));
    }
    return end < size() ? end : 0;
  }

  @Override
  public long random(RandomGenerator random) {
    return at(random.nextLong(size()), width());
  }

  /** Says whether the number is new. */
  boolean add(long number) {
    int index = search(number);
    if (index >= 0) {
      return false;
    }
    if (widthOf(number) > width()) {
      fill(toArray(), widthOf(number));
    }
    int width = width();
    write(entry.splice(HEADER_BYTES + ~index * width, 0, width), width, number);
    return true;
  }

  @Override
  public void remove(long row) {
    if (size() == 1) {
      entry.deleteEmptied();
    } else {
      entry.splice((int) (row - entry.value()), width(), 0);
    }
  }

  /** The number's index, or the complement of the index that it would get. */
  private int search(long number) {
    int width = width();
    int low = 0;
    int high = (int) size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      long seen = read(at(middle, width), width);
      if (seen == number) {
        return middle;
      } else if (seen < number) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return ~low;
  }

  private int width() {
    return Memory.getByte(entry.value());
  }

  private long at(long index, int width) {
    return entry.value() + HEADER_BYTES + index * width;
  }

  private static int widthOf(long number) {
    int magnitudeBits = Long.SIZE - Long.numberOfLeadingZeros(number < 0 ? ~number : number);
    return magnitudeBits / Byte.SIZE + 1;
  }

  /** Loads a whole word, which the allocator permits at the end of a block too. */
  private static long read(long row, int width) {
    int spareBits = Long.SIZE - width * Byte.SIZE;
    return Memory.getLongAndExcess(row) << spareBits >> spareBits;
  }

  private static void write(long row, int width, long number) {
    Memory.putUpTo8(row, width, number);
  }
}
