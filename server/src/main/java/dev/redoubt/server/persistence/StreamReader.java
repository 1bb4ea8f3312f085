package dev.redoubt.server.persistence;

import static dev.redoubt.server.persistence.StreamFormat.require;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.Progress;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.Objects;

/** Reads a stream in {@link StreamFormat}, a page or a pending entry at a time. */
final class StreamReader {
  // A pending entry as it waits for its consumer: ID, delivered at, deliveries.
  private static final int DELIVERED_AT = StreamId.BYTES;
  private static final int DELIVERIES = DELIVERED_AT + Long.BYTES;
  private static final int UNASSIGNED_BYTES = DELIVERIES + Long.BYTES;

  private enum Next {
    START,
    PAGE,
    GROUP,
    PENDING,
    CONSUMER,
    OWNED,
    RELEASED
  }

  private final RdbInput input;
  private final Word first = new Word();
  private final Word second = new Word();
  private final StreamPageReader pages = new StreamPageReader();

  /** The group's pending entries, in the order of their IDs. */
  private final NativeBuffer unassigned = new NativeBuffer();

  // The key is opened anew when more bytes have come, so these two are kept by name.
  private final NativeBuffer groupName = new NativeBuffer();
  private final NativeBuffer consumerName = new NativeBuffer();

  private Next next = Next.START;
  private long missingGroups;
  private long missingConsumers;

  /** Pages, or IDs in the list that is being read. */
  private long missingItems;

  StreamReader(RdbInput input) {
    this.input = input;
  }

  private boolean isInStream() {
    return next != Next.START;
  }

  /** After {@link Starved}, call it again for the same key when more bytes have come. */
  void read(int type, StreamValue stream) throws Starved {
    do {
      next =
          switch (next) {
            case START -> begin(stream);
            case PAGE -> missingItems > 0 ? readPage(stream) : readHistory(type, stream);
            case GROUP -> missingGroups > 0 ? readGroup(type, stream) : readEnd(type);
            case PENDING -> missingItems > 0 ? readPending() : beginConsumers();
            case CONSUMER -> missingConsumers > 0 ? readConsumer(type, stream) : endConsumers(type);
            case OWNED -> missingItems > 0 ? assign(stream) : Next.CONSUMER;
            case RELEASED -> missingItems > 0 ? assign(stream) : endGroup(stream);
          };
      input.commit();
    } while (isInStream());
  }

  void release() {
    first.release();
    second.release();
    pages.release();
    unassigned.release();
    groupName.release();
    consumerName.release();
  }

  private Next begin(StreamValue stream) throws Starved {
    missingItems = input.readLength();
    stream.create();
    return Next.PAGE;
  }

  private Next readPage(StreamValue stream) throws Starved {
    Slice base = input.readString(first);
    require(base.length() == StreamId.BYTES);
    pages.read(StreamId.read(base.address()), input.readString(second), stream);
    missingItems--;
    return Next.PAGE;
  }

  private Next readHistory(int type, StreamValue stream) throws Starved {
    long length = input.readLength();
    StreamId lastId = readId();
    StreamId maxDeletedId = StreamId.MIN;
    long added = length;
    if (type >= StreamFormat.TYPE_WITH_COUNTERS) {
      readId(); // The first ID follows from the entries.
      maxDeletedId = readId();
      added = input.readUnsigned();
    }
    missingGroups = input.readLength();
    require(length == stream.length() && !lastId.isBefore(pages.finish()));
    stream.setHistory(lastId, maxDeletedId, added);
    return Next.GROUP;
  }

  private Next readGroup(int type, StreamValue stream) throws Starved {
    Slice name = input.readString(first);
    StreamId position = readId();
    long entriesRead =
        type >= StreamFormat.TYPE_WITH_COUNTERS
            ? input.readUnsigned()
            : Progress.addedUpTo(stream, position);
    missingItems = input.readLength();
    require(stream.groups().find(name) == null);
    stream.groups().add(name, position, entriesRead);
    keep(name, groupName);
    missingGroups--;
    return Next.PENDING;
  }

  private Next readPending() throws Starved {
    Slice id = input.readBare(StreamId.BYTES, first);
    long deliveredAt = input.readLong();
    long deliveries = input.readUnsigned();
    long record = unassigned.reserve(UNASSIGNED_BYTES);
    id.copyTo(record);
    require(
        unassigned.size() == 0
            || StreamId.read(record - UNASSIGNED_BYTES).isBefore(StreamId.read(record)));
    Memory.putLong(record + DELIVERED_AT, Math.max(0, deliveredAt));
    Memory.putLong(record + DELIVERIES, deliveries);
    unassigned.advance(UNASSIGNED_BYTES);
    missingItems--;
    return Next.PENDING;
  }

  private Next beginConsumers() throws Starved {
    missingConsumers = input.readLength();
    return Next.CONSUMER;
  }

  private Next readConsumer(int type, StreamValue stream) throws Starved {
    Slice name = input.readString(first);
    long seenAt = input.readLong();
    long activeAt = type >= StreamFormat.TYPE_WITH_ACTIVE_TIMES ? input.readLong() : seenAt;
    missingItems = input.readLength();
    require(group(stream).findConsumer(name) == null);
    group(stream).addConsumer(name, seenAt, activeAt);
    keep(name, consumerName);
    missingConsumers--;
    return Next.OWNED;
  }

  private Next endConsumers(int type) throws Starved {
    missingItems = type >= StreamFormat.TYPE_WITH_RELEASED ? input.readLength() : 0;
    return Next.RELEASED;
  }

  private Next assign(StreamValue stream) throws Starved {
    StreamId id = StreamId.read(input.readBare(StreamId.BYTES, first).address());
    Group group = group(stream);
    long record = findUnassigned(id);
    require(record != 0 && group.findPending(id) == null);
    group.assign(
        id,
        next == Next.OWNED ? group.findConsumer(consumerName.view(new Slice())) : null,
        Memory.getLong(record + DELIVERED_AT),
        Memory.getLong(record + DELIVERIES));
    missingItems--;
    return next;
  }

  private Next endGroup(StreamValue stream) {
    require(group(stream).pending().size() == unassigned.size() / UNASSIGNED_BYTES);
    unassigned.release();
    return Next.GROUP;
  }

  /** Two settings, the producers, and two counts of what they sent. */
  private Next readEnd(int type) throws Starved {
    if (type >= StreamFormat.TYPE_WITH_PRODUCERS) {
      input.readLength();
      input.readLength();
      if (input.readLength() > 0) {
        throw new RdbException("idempotent stream producers are not supported");
      }
      input.readLength();
      input.readLength();
    }
    return Next.START;
  }

  private long findUnassigned(StreamId id) {
    long low = 0;
    long high = unassigned.size() / UNASSIGNED_BYTES;
    while (low < high) {
      long middle = (low + high) >>> 1;
      long record = unassigned.address() + middle * UNASSIGNED_BYTES;
      int order = StreamId.read(record).compareTo(id);
      if (order == 0) {
        return record;
      }
      low = order < 0 ? middle + 1 : low;
      high = order < 0 ? high : middle;
    }
    return 0;
  }

  private Group group(StreamValue stream) {
    return Objects.requireNonNull(stream.groups().find(groupName.view(new Slice())));
  }

  private StreamId readId() throws Starved {
    return new StreamId(input.readUnsigned(), input.readUnsigned());
  }

  private static void keep(Slice name, NativeBuffer buffer) {
    buffer.truncate(0);
    buffer.append(name);
  }
}
