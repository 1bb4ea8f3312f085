package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A consumer group: how far it has read, its consumers, and what they have not acknowledged. Like
 * all that it gives out, it is valid while its key is open.
 *
 * <pre>
 * | pending by ID | pending by age | consumers | last delivered ID (16) | entries read (8) |
 * | assignments so far (8) | name |
 * </pre>
 */
public final class Group {
  /** In place of a count of entries that deletions have made impossible to know. */
  public static final long UNKNOWN = -1;

  private static final int BY_ID = 0;
  private static final int BY_AGE = BY_ID + Index.HEADER_BYTES;
  private static final int CONSUMERS = BY_AGE + Index.HEADER_BYTES;
  private static final int LAST_DELIVERED = CONSUMERS + Index.HEADER_BYTES;
  private static final int ENTRIES_READ = LAST_DELIVERED + StreamId.BYTES;
  private static final int ASSIGNMENTS = ENTRIES_READ + Long.BYTES;
  static final int NAME = ASSIGNMENTS + Long.BYTES;

  /** Each pending entry points to its consumer, so one that has more than this stays put. */
  private static final int MAX_MOVED_OWNERSHIPS = 1024;

  private static final int REINDEXING_EFFORT = 256;

  final long address;
  private final StreamValue stream;
  private final Index indexes;

  Group(StreamValue stream, long address) {
    this.stream = stream;
    this.indexes = stream.indexes;
    this.address = address;
  }

  public StreamValue stream() {
    return stream;
  }

  public Slice name() {
    return Blob.read(address + NAME, new Slice());
  }

  // Position.

  public StreamId lastDelivered() {
    return StreamId.read(address + LAST_DELIVERED);
  }

  /** How many of all the entries ever added lie behind the group, or {@link #UNKNOWN}. */
  public long entriesRead() {
    return Memory.getLong(address + ENTRIES_READ);
  }

  /** How many entries lie ahead of the group, if that can be known. */
  public OptionalLong lag() {
    return Progress.lag(stream, lastDelivered(), entriesRead());
  }

  public void setPosition(StreamId lastDelivered, long entriesRead) {
    stream.anchor.beforeBookkeeping();
    lastDelivered.write(address + LAST_DELIVERED);
    Memory.putLong(address + ENTRIES_READ, entriesRead);
  }

  /** {@code id} is that of the first entry after the last delivered. */
  public void advanceTo(StreamId id) {
    setPosition(id, Progress.readAfterStep(stream, lastDelivered(), entriesRead(), id));
  }

  // Consumers, in the order of their names.

  public int consumers() {
    return Index.size(address + CONSUMERS);
  }

  public StreamConsumer consumerAt(int rank) {
    return new StreamConsumer(indexes.at(address + CONSUMERS, rank) - StreamConsumer.NAME);
  }

  public @Nullable StreamConsumer findConsumer(Slice name) {
    long key = indexes.find(address + CONSUMERS, name);
    return key == 0 ? null : new StreamConsumer(key - StreamConsumer.NAME);
  }

  /** No consumer has this name yet. */
  public StreamConsumer addConsumer(Slice name, long seenAt, long activeAt) {
    stream.anchor.beforeBookkeeping();
    var consumer =
        new StreamConsumer(indexes.addNamed(address + CONSUMERS, StreamConsumer.NAME, name));
    consumer.setSeenAt(seenAt);
    consumer.setActiveAt(activeAt);
    return consumer;
  }

  /** What it has pending is forgotten too. */
  public void deleteConsumer(StreamConsumer consumer) {
    stream.anchor.beforeBookkeeping();
    for (PendingList owned = pendingOf(consumer); owned.size() > 0; ) {
      remove(owned.at(owned.size() - 1));
    }
    indexes.deleteNamed(address + CONSUMERS, StreamConsumer.NAME, consumer.address);
  }

  // Pending entries.

  public PendingList pending() {
    return new PendingList(indexes, address + BY_ID);
  }

  public PendingList pendingOf(StreamConsumer consumer) {
    return new PendingList(indexes, consumer.pendingIndex());
  }

  public @Nullable Pending findPending(StreamId id) {
    long key = indexes.find(address + BY_ID, id);
    return key == 0 ? null : new Pending(key);
  }

  /** First come the released, in the order of their release; then the rest, oldest first. */
  public Pending pendingByAge(int rank) {
    return new Pending(indexes.at(address + BY_AGE, rank) - Pending.AGE_KEY);
  }

  /** How many pending entries have no consumer. */
  public int released() {
    return indexes.countUpTo(address + BY_AGE, Pending.age(null, 0, StreamId.MAX_PART));
  }

  /**
   * Makes an entry pending, whether or not it was.
   *
   * @param owner null releases it for any consumer to claim
   * @param deliveredAt Unix milliseconds, not negative; it means nothing without an owner
   */
  public void assign(
      StreamId id, @Nullable StreamConsumer owner, long deliveredAt, long deliveries) {
    stream.anchor.beforeBookkeeping();
    Pending pending = findPending(id);
    if (pending == null) {
      pending = new Pending(indexes.allocator.allocate(Pending.BYTES));
      indexes.writeId(pending.address, id);
      indexes.add(address + BY_ID, pending.address);
    } else {
      unassign(pending);
    }
    long turn = Memory.getLong(address + ASSIGNMENTS);
    Memory.putLong(address + ASSIGNMENTS, turn + 1);
    pending.set(owner, deliveries);
    indexes.writeId(pending.address + Pending.AGE_KEY, Pending.age(owner, deliveredAt, turn));
    enter(pending);
  }

  private void enter(Pending pending) {
    indexes.add(address + BY_AGE, pending.address + Pending.AGE_KEY);
    StreamConsumer owner = pending.owner();
    if (owner != null) {
      indexes.add(owner.pendingIndex(), pending.address);
    }
  }

  /** Says whether the entry was pending. */
  public boolean acknowledge(StreamId id) {
    Pending pending = findPending(id);
    if (pending != null) {
      stream.anchor.beforeBookkeeping();
      remove(pending);
    }
    return pending != null;
  }

  void remove(Pending pending) {
    unassign(pending);
    indexes.remove(address + BY_ID, pending.address);
    indexes.allocator.free(pending.address, Pending.BYTES);
  }

  private void unassign(Pending pending) {
    indexes.remove(address + BY_AGE, pending.address + Pending.AGE_KEY);
    StreamConsumer owner = pending.owner();
    if (owner != null) {
      indexes.remove(owner.pendingIndex(), pending.address);
    }
  }

  boolean relocate(Relocation relocation) {
    return relocation.inTurn(
        () -> relocation.each(pending().size(), rank -> move(pending().at((int) rank), relocation)),
        () -> Index.relocate(address + BY_ID, relocation),
        () -> Index.relocate(address + BY_AGE, relocation),
        () -> Index.relocate(address + CONSUMERS, relocation, key -> moveConsumer(key, relocation)),
        () ->
            relocation.each(
                consumers(),
                rank -> Index.relocate(consumerAt((int) rank).pendingIndex(), relocation)));
  }

  private boolean move(Pending pending, Relocation relocation) {
    if (relocation.mustLeave(pending.address, Pending.BYTES)) {
      Pending moved = new Pending(indexes.allocator.duplicate(pending.address, Pending.BYTES));
      remove(pending);
      indexes.add(address + BY_ID, moved.address);
      enter(moved);
      relocation.spend(REINDEXING_EFFORT);
    }
    return true;
  }

  private long moveConsumer(long key, Relocation relocation) {
    if (pendingOf(new StreamConsumer(key - StreamConsumer.NAME)).size() > MAX_MOVED_OWNERSHIPS) {
      return key;
    }
    long moved = Index.moveNamed(StreamConsumer.NAME, key, relocation);
    var consumer = new StreamConsumer(moved - StreamConsumer.NAME);
    PendingList owned = pendingOf(consumer);
    for (int rank = 0; moved != key && rank < owned.size(); rank++) {
      Pending pending = owned.at(rank);
      pending.set(consumer, pending.deliveries());
    }
    relocation.spend(owned.size());
    return moved;
  }

  static long footprintBytes(long group, long samples) {
    return Index.footprintOfNamed(NAME, group)
        + Index.footprintBytes(group + BY_ID, samples)
        + Index.footprintBytes(group + BY_AGE, samples)
        + Index.size(group + BY_ID) * SizeClasses.roundUp(Pending.BYTES)
        + Index.footprintBytes(
            group + CONSUMERS,
            Long.MAX_VALUE,
            key -> new StreamConsumer(key - StreamConsumer.NAME).footprintBytes(samples));
  }

  /** Gives a new group the consumers and pending entries of another. */
  void copy(Group original) {
    for (int rank = 0; rank < original.consumers(); rank++) {
      StreamConsumer consumer = original.consumerAt(rank);
      addConsumer(consumer.name(), consumer.seenAt(), consumer.activeAt());
    }
    for (int rank = 0; rank < original.pending().size(); rank++) {
      Pending pending = original.pendingByAge(rank);
      StreamConsumer owner = pending.owner();
      StreamConsumer twin = owner == null ? null : findConsumer(owner.name());
      assign(pending.id(), twin, pending.deliveredAt(), pending.deliveries());
    }
  }
}
