package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.tree.ScoreTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimedHashTest {
  private record Field(String value, long deadline) {}

  private final Map<String, Field> stored = new HashMap<>();

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void behavesLikeAMapWithDeadlines(long seed) {
    Random random = new Random(seed);
    int names = seed % 2 == 0 ? 6 : 300;
    try (TestKeyspace test = new TestKeyspace()) {
      Keyspace keyspace = test.keyspace;
      keyspace.limits().hashMaxListpackEntries = new int[] {0, 4, 40, 512}[(int) (seed - 1) / 2];
      keyspace.limits().treeNodeBytes = ScoreTree.MIN_NODE_BYTES;
      for (long now = 1000; now < 4000; now++) {
        keyspace.setNow(now);
        keyspace.setExpiry(Expiry.HIDE);
        assertSame(test.open("h").asHash(), now, random);
        assertThat(test.expiredFields).isEmpty();

        keyspace.setExpiry(Expiry.DELETE);
        change(test, random, "f" + random.nextInt(names), now + random.nextInt(1, 3 * names));
        keyspace.closeEntries();
        boolean swept = random.nextInt(50) == 0;
        while (swept && keyspace.expireSome()) {}
        forgetExpired(test, now);
        assertThat(!swept || live(now).size() == stored.size()).as("swept at %d", now).isTrue();
        boolean timed = stored.values().stream().anyMatch(f -> f.deadline != Entry.NEVER);
        assertThat(keyspace.databases().getFirst().hashesWithTimedFields())
            .isEqualTo(timed ? 1 : 0);
      }
    }
  }

  @Test
  void manyFieldsExpireInSmallStepsAndAreHiddenMeanwhile() {
    try (TestKeyspace test = new TestKeyspace()) {
      for (String key : List.of("mixed", "doomed")) {
        HashValue hash = test.open(key).asHash();
        for (int i = 0; i < 5000; i++) {
          hash.put(slice("f" + i), slice("v"), 10);
        }
      }
      test.open("mixed").asHash().put(slice("kept"), slice("v"));
      test.keyspace.setNow(11);
      long changes = test.keyspace.changes();

      assertThat(test.open("doomed").exists()).isFalse();
      assertThat(test.open("mixed").asHash().size()).isEqualTo(1);
      test.keyspace.closeEntries();
      assertThat(test.keyspace.expireSome()).isTrue();
      assertThat(test.expiredFields.size()).isBetween(1, 1000);
      while (test.keyspace.expireSome()) {}
      assertThat(test.expiredFields).hasSize(5000);
      assertThat(test.expired).containsExactly("doomed");
      assertThat(test.keyspace.changes()).isEqualTo(changes);
    }
  }

  @Test
  void aFieldThatIsGivenADeadlineGoesBeforeOthersThatHaveIt() {
    try (TestKeyspace test = new TestKeyspace()) {
      test.keyspace.setNow(1);
      HashValue hash = test.open("h").asHash();
      List.of("d", "c", "b", "a").forEach(name -> hash.put(slice(name), slice("v"), 10));

      hash.setDeadline(slice("c"), 10);
      hash.put(slice("d"), slice("longer"), 10);
      hash.put(slice("b"), slice("longer"), Entry.SAME_DEADLINE);
      hash.setDeadline(slice("a"), 11);

      List<String> names = new ArrayList<>();
      hash.forEach((name, _) -> names.add(name.toLatin1()));
      assertThat(names).containsExactly("d", "c", "b", "a");
    }
  }

  private void change(TestKeyspace test, Random random, String name, long deadline) {
    long now = test.keyspace.now();
    Entry entry = test.open("h");
    HashValue hash = entry.asHash();
    Field old = live(now).get(name);
    assertThat(hash.deadline(slice(name)))
        .isEqualTo(old == null ? HashValue.NO_FIELD : old.deadline);
    forgetExpired(test, now);
    String value = "v".repeat(random.nextInt(random.nextInt(500) == 0 ? 300 : 20));
    long chosen = random.nextInt(8) == 0 ? Entry.NEVER : deadline;
    switch (random.nextInt(8)) {
      case 0 -> assertThat(hash.remove(slice(name))).isEqualTo(stored.remove(name) != null);
      case 1 -> {
        hash.putInteger(slice(name), now);
        stored.put(name, new Field("" + now, old == null ? Entry.NEVER : old.deadline));
      }
      case 2, 3 -> {
        if (old != null) {
          hash.setDeadline(slice(name), chosen);
          stored.put(name, new Field(old.value, chosen));
        }
      }
      case 4 -> {
        if (entry.exists()) {
          Entry copy = test.alsoOpen("copy");
          copy.copyFrom(entry);
          entry.moveFrom(copy);
        }
      }
      default -> {
        assertThat(hash.put(slice(name), slice(value), chosen)).isEqualTo(old == null);
        stored.put(name, new Field(value, chosen));
      }
    }
  }

  private void forgetExpired(TestKeyspace test, long now) {
    test.expiredFields.forEach(
        name -> assertThat(stored.remove(name).deadline).isBetween(0L, now - 1));
    test.expiredFields.clear();
  }

  private void assertSame(HashValue hash, long now, Random random) {
    Map<String, String> expected = new HashMap<>();
    live(now).forEach((name, field) -> expected.put(name, field.value));
    Map<String, String> seen = new HashMap<>();
    hash.forEach((field, value) -> seen.put(field.toLatin1(), value.toLatin1()));
    if (!expected.isEmpty()) {
      hash.draw(3, random, (field, value) -> seen.put(field.toLatin1(), value.toLatin1()));
      assertThat(expected).containsKey(hash.randomField(random).toLatin1());
    }
    assertThat(seen).as("at %d", now).isEqualTo(expected);
    assertThat(hash.size()).isEqualTo(expected.size());
  }

  private Map<String, Field> live(long now) {
    Map<String, Field> live = new HashMap<>(stored);
    live.values().removeIf(field -> field.deadline != Entry.NEVER && field.deadline < now);
    return live;
  }
}
