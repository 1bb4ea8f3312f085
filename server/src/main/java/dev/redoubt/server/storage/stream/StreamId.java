package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;

/** The place of an entry in a stream. Both parts are unsigned. */
public record StreamId(long millis, long sequence) implements Comparable<StreamId> {
  public static final int BYTES = 2 * Long.BYTES;

  /** The largest value of either part. */
  public static final long MAX_PART = -1;

  public static final StreamId MIN = new StreamId(0, 0);
  public static final StreamId MAX = new StreamId(MAX_PART, MAX_PART);

  /** Big-endian, so that the bytes sort as the IDs do. */
  public static StreamId read(long address) {
    return new StreamId(
        Long.reverseBytes(Memory.getLong(address)),
        Long.reverseBytes(Memory.getLong(address + Long.BYTES)));
  }

  void write(long address) {
    Memory.putLong(address, Long.reverseBytes(millis));
    Memory.putLong(address + Long.BYTES, Long.reverseBytes(sequence));
  }

  public boolean isMin() {
    return (millis | sequence) == 0;
  }

  public boolean isMax() {
    return (millis & sequence) == MAX_PART;
  }

  /** Of any but {@link #MAX}. */
  public StreamId next() {
    return new StreamId(sequence == MAX_PART ? millis + 1 : millis, sequence + 1);
  }

  /** Of any but {@link #MIN}. */
  public StreamId previous() {
    return new StreamId(sequence == 0 ? millis - 1 : millis, sequence - 1);
  }

  public boolean isBefore(StreamId other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(StreamId other) {
    return millis != other.millis
        ? Long.compareUnsigned(millis, other.millis)
        : Long.compareUnsigned(sequence, other.sequence);
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
  }
}
