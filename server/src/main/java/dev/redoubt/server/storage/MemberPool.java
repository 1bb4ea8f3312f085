package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Ranking;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Copies of distinct members with their scores, on their way to a reply or a new collection.
 * Gathering them here first is far cheaper than growing a collection, which can then be made in its
 * final size and order. A command closes it, and the next may fill it again.
 *
 * <pre>
 * row  | score (8) | member blob |        slot  | tag (16 bits) | offset of a row, plus 1 (48 bits) |
 * </pre>
 */
public final class MemberPool implements AutoCloseable {
  private static final int OFFSET_BITS = 48;
  private static final long OFFSET_MASK = (1L << OFFSET_BITS) - 1;
  private static final int MIN_SLOTS = 16;

  /** Of each buffer, which spares the next command its page faults. */
  private static final int KEPT_BYTES = 512 * 1024;

  /** About what a member takes besides its row: its slots, its rank, and room to sort. */
  private static final int BYTES_PER_MEMBER = 48;

  /** The rows grow by this much between two words to the guard. */
  private static final int UNANNOUNCED_BYTES = 64 * 1024;

  /** A rank holds this many bytes of a member, and then whether it has more. */
  private static final int RANKED_BYTES = Long.BYTES - 1;

  private final NativeBuffer rows = new NativeBuffer();
  private final NativeBuffer slots = new NativeBuffer();
  private final Ranking order = new Ranking();
  private final Slice view = new Slice();
  private long[] hashes = {};
  private long slotMask;
  private LongConsumer guard = _ -> {};
  private long announcedBytes;

  /** Keeps the loads from being optimised away. */
  long sink;

  /**
   * As the pool grows, {@code guard} is first told about what it will take in all, and may throw.
   */
  public void guardWith(LongConsumer guard) {
    this.guard = guard;
  }

  public int size() {
    return order.size();
  }

  /** In the order of adding or sorting. It is valid until the next call. */
  public Slice member(int index) {
    return Blob.read(rows.address() + order.item(index) + Double.BYTES, view);
  }

  public double score(int index) {
    return Memory.getDouble(rows.address() + order.item(index));
  }

  /** The members must be new. Those that are added this way cannot be looked up. */
  public void add(MemberBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      add(batch.member(i), batch.score(i));
    }
  }

  private void add(Slice member, double score) {
    int bytes = Double.BYTES + Blob.size(member.length());
    if (rows.size() + bytes > announcedBytes + UNANNOUNCED_BYTES) {
      announce(rows.size() + bytes, size());
    }
    order.add(0, rows.size());
    long row = rows.reserve(bytes);
    Memory.putDouble(row, score);
    Blob.write(row + Double.BYTES, member);
    rows.advance(bytes);
  }

  private void announce(long rowBytes, long members) {
    guard.accept(rowBytes + members * BYTES_PER_MEMBER);
    announcedBytes = rowBytes;
  }

  /** Adds each member, or gives it the combination of its score so far and its new one. */
  public void merge(MemberBatch batch, Aggregate aggregate) {
    if (3L * (size() + batch.size()) >= 2 * slotMask) {
      expect((long) size() + batch.size());
    }
    loadSlots(batch);
    for (int i = 0; i < batch.size(); i++) {
      Slice member = batch.member(i);
      long at = seek(member, hashes[i]);
      long slot = Memory.getLong(at);
      if (slot == 0) {
        Memory.putLong(at, slotFor(hashes[i], rows.size()));
        add(member, batch.score(i));
      } else {
        long row = rowOf(slot);
        Memory.putDouble(row, aggregate.combine(Memory.getDouble(row), batch.score(i)));
      }
    }
  }

  /** Hashes the members, and lets the cache misses on their slots overlap. */
  private void loadSlots(MemberBatch batch) {
    if (hashes.length < batch.size()) {
      hashes = new long[batch.size()];
    }
    for (int i = 0; i < batch.size(); i++) {
      hashes[i] = batch.member(i).hash();
    }
    long sum = 0;
    for (int i = 0; i < batch.size(); i++) {
      sum += Memory.warm(slotAt(hashes[i]));
    }
    sink = sum;
  }

  /** Makes room to {@link #merge} this many members in all. */
  public void expect(long members) {
    announce(rows.size(), members);
    long count = Math.max(MIN_SLOTS, 4 * Long.highestOneBit(Math.max(members, size())));
    slotMask = count - 1;
    slots.reset(KEPT_BYTES);
    Memory.fill(slots.reserve(count * Long.BYTES), count * Long.BYTES, 0);
    for (int i = 0; i < size(); i++) {
      Slice member = member(i);
      Memory.putLong(seek(member, member.hash()), slotFor(member.hash(), order.item(i)));
    }
  }

  /** Of a pool that is not empty. */
  boolean contains(Slice member) {
    return Memory.getLong(seek(member, member.hash())) != 0;
  }

  /** By score, and then by bytes. */
  public void sort() {
    for (int i = 0; i < size(); i++) {
      order.setRank(i, Ranking.rankOf(score(i)));
    }
    order.sort(0, size());
    sortTies(0, size(), 0);
  }

  /** Up to {@code limit} members, until the first that is not an integer. */
  long[] leadingIntegers(int limit) {
    long[] numbers = new long[Math.min(size(), limit)];
    for (int i = 0; i < numbers.length; i++) {
      Slice member = member(i);
      numbers[i] = Integers.parse(member);
      if (!Integers.isValid(member, numbers[i])) {
        return Arrays.copyOf(numbers, i);
      }
    }
    return numbers;
  }

  void forEachMember(Consumer<Slice> visitor) {
    for (int i = 0; i < size(); i++) {
      visitor.accept(member(i));
    }
  }

  @Override
  public void close() {
    rows.reset(KEPT_BYTES);
    slots.reset(KEPT_BYTES);
    order.reset(KEPT_BYTES);
    slotMask = 0;
    announcedBytes = 0;
  }

  /** The members of each tie in the range agree in their first {@code known} bytes. */
  private void sortTies(int from, int to, int known) {
    for (int start = from, end; start < to; start = end) {
      end = order.endOfTie(start, to);
      if (end - start > 1) {
        sortByBytes(start, end, known);
      }
    }
  }

  private void sortByBytes(int from, int to, int known) {
    int offset = known;
    do {
      for (int i = from; i < to; i++) {
        order.setRank(i, rankFrom(member(i), offset));
      }
      offset += RANKED_BYTES;
    } while (order.endOfTie(from, to) == to);
    order.sort(from, to);
    sortTies(from, to, offset);
  }

  private static long rankFrom(Slice member, int offset) {
    int left = member.length() - offset;
    long bytes = Memory.getUpTo7(member.address() + offset, Math.min(left, RANKED_BYTES));
    return (Long.reverseBytes(bytes) | Math.min(left, RANKED_BYTES + 1)) ^ Long.MIN_VALUE;
  }

  /** The address of the member's slot, or of the empty one that it would take. */
  private long seek(Slice member, long hash) {
    for (long index = hash; ; index++) {
      long at = slotAt(index);
      long slot = Memory.getLong(at);
      if (slot == 0
          || ((slot ^ hash) >>> OFFSET_BITS == 0
              && Blob.holds(rowOf(slot) + Double.BYTES, member))) {
        return at;
      }
    }
  }

  private long slotAt(long index) {
    return slots.address() + (index & slotMask) * Long.BYTES;
  }

  private static long slotFor(long hash, long offset) {
    return (hash & ~OFFSET_MASK) | (offset + 1);
  }

  private long rowOf(long slot) {
    return rows.address() + (slot & OFFSET_MASK) - 1;
  }
}
