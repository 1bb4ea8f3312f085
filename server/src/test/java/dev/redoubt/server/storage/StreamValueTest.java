package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.Pending;
import dev.redoubt.server.storage.stream.PendingList;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import dev.redoubt.server.storage.stream.Trim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Does the same at random to a stream and to plain maps. */
class StreamValueTest {
  private static final String KEY = "stream";
  private static final String GROUP = "group";

  /** The owner is empty once the entry has been released. */
  private record Delivered(StreamId id, String owner, long at, long deliveries) {}

  private final NavigableMap<StreamId, List<String>> entries = new TreeMap<>();

  /** In the order of their assignment. */
  private final Map<StreamId, Delivered> pending = new LinkedHashMap<>();

  private final List<StreamId> used = new ArrayList<>();
  private Random random;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void behavesAsSortedMapsDo(long seed) {
    random = new Random(seed);
    try (TestKeyspace test = new TestKeyspace()) {
      test.keyspace.limits().streamNodeMaxEntries = List.of(0, 2, 20).get((int) seed % 3);
      StreamValue stream = test.open(KEY).asStream();
      // Half of the runs pass the point where milliseconds look negative.
      stream.append(
          new StreamId(seed % 2 == 0 ? 1 : Long.MAX_VALUE - 999, 1),
          List.of(slice("f"), slice("v")));
      used.add(stream.lastId());
      stream.delete(stream.lastId());
      stream.groups().add(slice(GROUP), StreamId.MAX, 0);
      for (int step = 1; step <= 10_000; step++) {
        change(test.open(KEY).asStream());
        if (step % 500 == 0) {
          test.open("copy").copyFrom(test.alsoOpen(KEY));
          check(test.open(KEY).asStream());
          test.open(KEY).moveFrom(test.alsoOpen("copy"));
          check(test.open(KEY).asStream());
        }
      }
      assertThat(entries).hasSizeGreaterThan(100);
    }
  }

  private void change(StreamValue stream) {
    Group group = stream.groups().find(slice(GROUP));
    StreamId id = used.get(random.nextInt(used.size()));
    int kind = random.nextInt(1000);
    if (kind < 450) {
      append(stream);
    } else if (kind < 600) {
      assertThat(stream.delete(id)).isEqualTo(entries.remove(id) != null);
    } else if (kind < 850) {
      assign(group, id);
    } else if (kind < 980) {
      assertThat(group.acknowledge(id)).isEqualTo(pending.remove(id) != null);
    } else if (kind < 990) {
      trim(stream, used.get(random.nextInt(1 + used.size() / 3)));
    } else if (kind < 999) {
      StreamId last = entries.isEmpty() ? stream.lastId() : entries.lastKey();
      stream.setHistory(last, StreamId.MIN, stream.entriesAdded());
    } else if (group.consumers() > 0) {
      String name = group.consumerAt(0).name().toLatin1();
      group.deleteConsumer(group.consumerAt(0));
      pending.values().removeIf(delivered -> delivered.owner.equals(name));
    }
  }

  private void append(StreamValue stream) {
    StreamId id =
        random.nextBoolean()
            ? stream.lastId().next()
            : new StreamId(
                stream.lastId().millis() + 1 + random.nextInt(200),
                random.nextLong() >>> random.nextInt(64));
    List<String> words = new ArrayList<>();
    for (int field = random.nextInt(4) == 0 ? random.nextInt(4) : 0; field >= 0; field--) {
      words.add("field" + field);
      words.add("v".repeat(random.nextInt(random.nextInt(10) == 0 ? 600 : 9)) + used.size());
    }
    stream.append(id, words.stream().map(TestKeyspace::slice).toList());
    entries.put(id, words);
    used.add(id);
  }

  private void assign(Group group, StreamId id) {
    String name = List.of("", "ann", "bob", "cy").get(random.nextInt(4));
    StreamConsumer owner = group.findConsumer(slice(name));
    if (owner == null && !name.isEmpty()) {
      owner = group.addConsumer(slice(name), 0, 0);
    }
    var delivered =
        new Delivered(id, name, owner == null ? 0 : random.nextInt(50), random.nextLong());
    group.assign(id, owner, delivered.at, delivered.deliveries);
    pending.remove(id);
    pending.put(id, delivered);
  }

  private void trim(StreamValue stream, StreamId minId) {
    References references = List.of(References.values()).get(random.nextInt(3));
    stream.trim(new Trim(0, minId, false, 0, references), (_, _) -> {});
    Set<StreamId> older = entries.headMap(minId).keySet();
    if (references == References.DELREF) {
      pending.keySet().removeAll(older);
    }
    older.removeIf(id -> references != References.ACKED || !pending.containsKey(id));
  }

  private void check(StreamValue stream) {
    assertThat(stream.length()).isEqualTo(entries.size());
    assertThat(stream.firstId()).isEqualTo(entries.firstKey());
    assertThat(read(stream.forwards(StreamId.MIN, StreamId.MAX)))
        .isEqualTo(List.copyOf(entries.entrySet()));
    for (int i = 0; i < 20; i++) {
      StreamId low = used.get(random.nextInt(used.size()));
      StreamId high = new StreamId(low.millis() + 1 + random.nextInt(2000), 0);
      var range = entries.subMap(low, true, high, true);
      assertThat(read(stream.forwards(low, high))).isEqualTo(List.copyOf(range.entrySet()));
      assertThat(read(stream.backwards(high, low)))
          .isEqualTo(List.copyOf(range.reversed().entrySet()));
    }
    Group group = stream.groups().find(slice(GROUP));
    List<Delivered> byId =
        pending.values().stream().sorted(Comparator.comparing(Delivered::id)).toList();
    assertThat(read(group.pending().size(), group.pending()::at)).isEqualTo(byId);
    assertThat(read(pending.size(), group::pendingByAge))
        .isEqualTo(
            pending.values().stream()
                .sorted(Comparator.comparingLong(d -> d.owner.isEmpty() ? -1 : d.at))
                .toList());
    assertThat(group.released()).isEqualTo(byId.stream().filter(d -> d.owner.isEmpty()).count());
    for (int rank = 0; rank < group.consumers(); rank++) {
      String name = group.consumerAt(rank).name().toLatin1();
      PendingList owned = group.pendingOf(group.consumerAt(rank));
      assertThat(read(owned.size(), owned::at))
          .isEqualTo(byId.stream().filter(d -> d.owner.equals(name)).toList());
    }
  }

  private static List<Map.Entry<StreamId, List<String>>> read(RangeCursor range) {
    List<Map.Entry<StreamId, List<String>>> read = new ArrayList<>();
    while (range.next()) {
      List<String> words = new ArrayList<>();
      for (int left = range.entry().beginFields(); left > 0; left--) {
        words.add(range.entry().nextField().toLatin1());
        words.add(range.entry().nextValue().toLatin1());
      }
      read.add(Map.entry(range.entry().id(), words));
    }
    return read;
  }

  private static List<Delivered> read(int count, IntFunction<Pending> byRank) {
    return IntStream.range(0, count)
        .mapToObj(byRank)
        .map(
            p ->
                new Delivered(
                    p.id(),
                    p.isReleased() ? "" : p.owner().name().toLatin1(),
                    p.deliveredAt(),
                    p.deliveries()))
        .toList();
  }
}
