package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.TestKeyspace;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Gives streams every part that a snapshot holds, and spells those parts out. */
final class StreamSamples {
  private StreamSamples() {}

  static void grow(StreamValue stream, Slice word, Random random) {
    StreamId id =
        new StreamId(stream.lastId().millis() + random.nextLong(1, 1L << 40), random.nextLong());
    stream.append(id, random.nextBoolean() ? List.of(word, word) : List.of(name(random), word));
    if (random.nextInt(5) == 0) {
      stream.delete(id);
    }
    Slice name = name(random);
    Group group = stream.groups().find(name);
    if (group == null) {
      group = stream.groups().add(name, id, random.nextInt(-1, 2));
    }
    name = name(random);
    if (group.findConsumer(name) == null) {
      group.addConsumer(name, random.nextLong(), random.nextLong());
    }
    StreamConsumer owner = random.nextInt(9) == 0 ? null : group.findConsumer(name);
    group.assign(id, owner, random.nextLong(Long.MAX_VALUE), random.nextLong(Long.MAX_VALUE));
  }

  static List<String> spell(StreamValue stream) {
    List<String> parts = new ArrayList<>();
    parts.add(
        List.of(
                stream.pages(),
                stream.firstId(),
                stream.lastId(),
                stream.maxDeletedId(),
                stream.entriesAdded())
            .toString());
    for (RangeCursor range = stream.forwards(StreamId.MIN, StreamId.MAX); range.next(); ) {
      PageCursor entry = range.entry();
      for (int left = entry.beginFields(); left > 0; left--) {
        parts.add(
            entry.id() + " " + entry.nextField().toLatin1() + "=" + entry.nextValue().toLatin1());
      }
    }
    for (int rank = 0; rank < stream.groups().size(); rank++) {
      spell(stream.groups().at(rank), parts);
    }
    return parts;
  }

  private static void spell(Group group, List<String> parts) {
    parts.add(List.of(group.name(), group.lastDelivered(), group.entriesRead()).toString());
    for (int rank = 0; rank < group.consumers(); rank++) {
      StreamConsumer consumer = group.consumerAt(rank);
      parts.add(
          List.of(group.name(), consumer.name(), consumer.seenAt(), consumer.activeAt())
              .toString());
    }
    for (int rank = 0; rank < group.pending().size(); rank++) {
      Pending pending = group.pendingByAge(rank);
      Object owner = pending.isReleased() ? "released" : pending.owner().name();
      parts.add(
          List.of(
                  group.name(),
                  rank,
                  pending.id(),
                  owner,
                  pending.deliveredAt(),
                  pending.deliveries())
              .toString());
    }
  }

  private static Slice name(Random random) {
    return TestKeyspace.slice("name" + random.nextInt(2));
  }
}
