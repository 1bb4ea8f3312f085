package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import org.jspecify.annotations.Nullable;

/**
 * An entry that a group has delivered and nobody has acknowledged. One block is in three indexes:
 * its group's by ID and by age, and its consumer's.
 *
 * <pre>
 * | key of the ID | key of the age | consumer, or 0 if released (8) | deliveries (8) |
 * </pre>
 *
 * <p>The age has the shape of an ID: one more than the time of delivery, or 0 if released, and then
 * a serial number that keeps equals in order.
 */
public final class Pending {
  static final int AGE_KEY = Index.ID_KEY_BYTES;
  private static final int OWNER = AGE_KEY + Index.ID_KEY_BYTES;
  private static final int DELIVERIES = OWNER + Long.BYTES;
  static final int BYTES = DELIVERIES + Long.BYTES;

  final long address;

  Pending(long address) {
    this.address = address;
  }

  static StreamId age(@Nullable StreamConsumer owner, long deliveredAt, long turn) {
    return new StreamId(owner == null ? 0 : deliveredAt + 1, turn);
  }

  public StreamId id() {
    return Index.id(address);
  }

  public boolean isReleased() {
    return Memory.getLong(address + OWNER) == 0;
  }

  /** Null if it has been released. */
  public @Nullable StreamConsumer owner() {
    return isReleased() ? null : new StreamConsumer(Memory.getLong(address + OWNER));
  }

  /** In Unix milliseconds; 0 if it has been released. */
  public long deliveredAt() {
    return isReleased() ? 0 : Index.id(address + AGE_KEY).millis() - 1;
  }

  /** A released entry has been idle long enough for anyone. */
  public boolean isIdleFor(long millis, long now) {
    return millis <= 0 || isReleased() || now - deliveredAt() >= millis;
  }

  public long deliveries() {
    return Memory.getLong(address + DELIVERIES);
  }

  /** The count after one more delivery. The largest long marks an entry as poisoned, and stays. */
  public long deliveriesWithNext() {
    return deliveries() == Long.MAX_VALUE ? Long.MAX_VALUE : deliveries() + 1;
  }

  void set(@Nullable StreamConsumer owner, long deliveries) {
    Memory.putLong(address + OWNER, owner == null ? 0 : owner.address);
    Memory.putLong(address + DELIVERIES, deliveries);
  }
}
