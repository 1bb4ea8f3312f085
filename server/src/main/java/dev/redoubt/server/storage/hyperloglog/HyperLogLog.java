package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.hyperloglog.DenseRegisters.nextSet;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Murmur;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.StringValue;

/**
 * A string seen as a HyperLogLog. The same additions give the same bytes as in Redis.
 *
 * <pre>
 * | "HYLL" | encoding (1) | unused (3) | cached count (8), its top bit set if stale | registers |
 * </pre>
 *
 * <p>The registers begin as {@link Runs} and become {@link DenseRegisters} when those grow too
 * long. Since {@code SET} can store anything, whatever reads runs may throw {@link
 * CorruptRunsException}, and does so before it writes.
 */
public final class HyperLogLog {
  private static final int MAGIC = 'H' | 'Y' << 8 | 'L' << 16 | 'L' << 24;
  private static final int ENCODING = Integer.BYTES;
  private static final int CACHED_COUNT = ENCODING + Integer.BYTES;
  private static final int REGISTERS = CACHED_COUNT + Long.BYTES;
  private static final int DENSE_BYTES = REGISTERS + DenseRegisters.BYTES;

  private static final int DENSE = 0;
  private static final int SPARSE = 1;
  private static final long STALE = Long.MIN_VALUE;
  private static final long SEED = 0xADC83B19L;

  /** After a change, this many runs from the one before it on are tried for joining. */
  private static final int JOINED_RUNS = 5;

  private final Runs runs = new Runs();
  private final Histogram histogram = new Histogram();
  private final Union expanded = new Union();

  @SuppressWarnings("NullAway.Init") // Set by open.
  private StringValue string;

  private long maxSparseBytes;

  /** Whether a string is missing or has the header of a HyperLogLog. */
  public static boolean canOpen(StringValue string) {
    Slice bytes = string.bytes();
    if (bytes.length() < REGISTERS || Memory.getInt(bytes.address()) != MAGIC) {
      return !string.exists();
    }
    int encoding = bytes.byteAt(ENCODING);
    return encoding == SPARSE || (encoding == DENSE && bytes.length() == DENSE_BYTES);
  }

  /** Points this view at a string that passed {@link #canOpen}. */
  public HyperLogLog open(StringValue string, long maxSparseBytes) {
    this.string = string;
    this.maxSparseBytes = maxSparseBytes;
    return this;
  }

  public void createIfMissing() {
    if (!string.exists()) {
      long start = string.padTo(REGISTERS + Runs.size(0, DenseRegisters.COUNT)).address();
      Memory.putInt(start, MAGIC);
      Memory.putByte(start + ENCODING, SPARSE);
      Memory.putLong(start + CACHED_COUNT, STALE);
      Runs.write(start + REGISTERS, 0, DenseRegisters.COUNT);
    }
  }

  /** To a string that exists. */
  public void add(Slice element) {
    long hash = Murmur.hash(element, SEED);
    long rest = hash >>> DenseRegisters.INDEX_BITS | 1L << Histogram.RANK_BITS;
    raise((int) hash & (DenseRegisters.COUNT - 1), Long.numberOfTrailingZeros(rest) + 1);
  }

  /** Writes to the string only if {@code remember} is set and the cached count is stale. */
  public long count(boolean remember) {
    long count = string.exists() ? Memory.getLong(start() + CACHED_COUNT) : 0;
    if (count >= 0) {
      return count;
    }
    if (isDense()) {
      addTo(expanded.clear());
      count = expanded.count();
    } else {
      count = histogram.estimateSparse(runs());
    }
    if (remember) {
      Memory.putLong(string.edit().address() + CACHED_COUNT, count);
    }
    return count;
  }

  public void addTo(Union union) {
    if (string.exists() && isDense()) {
      union.addDense(registers());
    } else if (string.exists()) {
      union.addSparse(runs());
    }
  }

  /** Takes the registers of a union that this was added to. */
  public void raiseTo(Union union) {
    createIfMissing();
    beginChange();
    if (union.hasDensePart()) {
      storeDense(union);
      return;
    }
    addTo(expanded.clear());
    long all = union.address();
    for (int i = nextSet(all, 0); i < DenseRegisters.COUNT; i = nextSet(all, i + 1)) {
      int value = DenseRegisters.get(all, i);
      if (value > DenseRegisters.get(expanded.address(), i)) {
        raise(i, value);
      }
    }
  }

  private void raise(int index, int value) {
    if (!isDense()) {
      if (value <= Runs.MAX_VALUE && raiseSparse(index, value)) {
        return;
      }
      addTo(expanded.clear());
      storeDense(expanded);
    }
    if (DenseRegisters.get(registers(), index) < value) {
      beginChange();
      DenseRegisters.raise(registers(), index, value);
    }
  }

  /** Cuts a run in up to three, the register in the middle. Says no if there is no room to. */
  private boolean raiseSparse(int index, int value) {
    runs().seek(index);
    int old = runs.value();
    if (old >= value) {
      return true;
    }
    int before = index - runs.first();
    int after = runs.length() - before - 1;
    int bytes = Runs.size(old, before) + Runs.size(value, 1) + Runs.size(old, after);
    int growth = bytes - runs.bytes();
    if (growth > 0 && string.length() + growth > maxSparseBytes) {
      return false;
    }
    int offset = (int) (runs.address() - start());
    int previous = (int) (runs.previousAddress() - start());
    beginChange();
    long next = string.splice(offset, runs.bytes(), bytes).address() + offset;
    next = Runs.write(next, old, before);
    next = Runs.write(next, value, 1);
    Runs.write(next, old, after);
    joinEqualRuns(previous);
    return true;
  }

  private void joinEqualRuns(int from) {
    int offset = from;
    for (int tries = 0; tries < JOINED_RUNS && offset + 1 < string.length(); tries++) {
      int code = string.bytes().byteAt(offset);
      int following = string.bytes().byteAt(offset + 1);
      int value = Runs.value(code);
      int length = Runs.shortLength(code) + Runs.shortLength(following);
      if (value > 0 && value == Runs.value(following) && length <= Runs.MAX_VALUE_LENGTH) {
        Runs.write(string.splice(offset, 2, 1).address() + offset, value, length);
      } else {
        offset += Runs.size(code);
      }
    }
  }

  private void storeDense(Union source) {
    string.splice(REGISTERS, string.length() - REGISTERS, DenseRegisters.BYTES);
    Memory.putByte(start() + ENCODING, DENSE);
    source.writeTo(registers());
  }

  private void beginChange() {
    long cache = string.edit().address() + CACHED_COUNT;
    Memory.putLong(cache, Memory.getLong(cache) | STALE);
  }

  private boolean isDense() {
    return Memory.getByte(start() + ENCODING) == DENSE;
  }

  private Runs runs() {
    return runs.open(registers(), start() + string.length());
  }

  private long registers() {
    return start() + REGISTERS;
  }

  private long start() {
    return string.bytes().address();
  }
}
