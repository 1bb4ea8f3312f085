package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.bloom.Plan;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * That values survive being moved is checked by each type's model, through {@link TestKeyspace}.
 */
class RelocationTest {
  private static final int MEMBERS = 5000;

  @ParameterizedTest
  @ValueSource(ints = {1, 300, 100_000})
  void oneWalkReachesEveryBlockOfEveryType(int effort) {
    try (TestKeyspace keys = new TestKeyspace()) {
      fill(keys);
      Set<Long> unreached = new HashSet<>(keys.allocator.blocks());

      KeyspaceWalk walk = keys.walk(unreached::remove);
      while (!walk.advance(effort)) {}

      // Moving a pending entry takes it out of its trees, which may free nodes before their turn.
      KeyspaceWalk again = keys.walk(unreached::remove);
      unreached.retainAll(keys.allocator.blocks());
      while (!again.advance(effort)) {}
      assertThat(unreached).isEmpty();
    }
  }

  @Test
  void aListThatChangesItsKeyInMidWalkStaysWhole() {
    try (TestKeyspace keys = new TestKeyspace()) {
      keys.keyspace.limits().listMaxListpackSize = 2;
      List<String> names = List.of("a", "b");
      for (int i = 0; i < 40; i++) {
        for (String name : names) {
          keys.open(name).asList().push(End.TAIL, slice(name));
        }
      }
      for (int steps = 1; steps < 120; steps++) {
        KeyspaceWalk walk = keys.walk(_ -> true);
        for (int i = 0; i < steps; i++) {
          walk.advance(1);
        }
        swap(keys);
        while (!walk.advance(1)) {}
        swap(keys);
        for (String name : names) {
          List<String> elements = new ArrayList<>();
          keys.alsoOpen(name).asList().forEach(element -> elements.add(element.toLatin1()));
          assertThat(elements).hasSize(40).containsOnly(name);
        }
        keys.keyspace.closeEntries();
      }
    }
  }

  private static void swap(TestKeyspace keys) {
    Entry a = keys.alsoOpen("a");
    Entry b = keys.alsoOpen("b");
    Entry spare = keys.alsoOpen("spare");
    spare.moveFrom(a);
    a.moveFrom(b);
    b.moveFrom(spare);
    keys.keyspace.closeEntries();
  }

  private static void fill(TestKeyspace keys) {
    keys.open("bloom").asBloom().addLayer(new Plan(0.01, 2), 100);
    for (int i = 0; i < MEMBERS; i++) {
      Slice member = slice("member " + i);
      keys.open("string " + i).setString(member, Entry.NEVER);
      keys.alsoOpen("set").asSet().add(member);
      keys.alsoOpen("hash").asHash().put(member, member);
      keys.alsoOpen("timed hash").asHash().put(member, member, 1000L + i);
      keys.alsoOpen("sorted set").asSortedSet().put(member, i % 7);
      keys.alsoOpen("list").asList().push(End.TAIL, member);
      keys.alsoOpen("bloom").asBloom().add(member);
      addPending(keys.alsoOpen("stream").asStream(), i, member);
    }
    keys.keyspace.closeEntries();
  }

  private static void addPending(StreamValue stream, int number, Slice word) {
    StreamId id = new StreamId(1L + number, 0);
    stream.append(id, List.of(word, word));
    Slice groupName = slice("group " + number % 3);
    Group group = stream.groups().find(groupName);
    group = group != null ? group : stream.groups().add(groupName, StreamId.MIN, 0);
    Slice consumerName = slice("consumer " + number % 50);
    StreamConsumer consumer = group.findConsumer(consumerName);
    group.assign(id, consumer != null ? consumer : group.addConsumer(consumerName, 0, 0), 0, 1);
  }
}
