package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.Evictor.Order;
import dev.redoubt.server.storage.Usage.Tracked;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EvictorTest {
  private static final int KEYS = 10_000;
  private static final long START = 1_800_000_000_000L;
  private static final long FAR = START + 1_000_000_000;

  private final TestKeyspace keys = new TestKeyspace();
  private final Keyspace keyspace = keys.keyspace;
  private final Evictor evictor = new Evictor(keyspace);

  EvictorTest() {
    keyspace.setNow(START);
    evictor.setSamplesPerVictim(5);
  }

  @AfterEach
  void checkForLeaks() {
    keys.close();
  }

  private Entry key(int number) {
    keyspace.closeEntries();
    return keyspace.databases().get(number < KEYS / 4 ? 1 : 0).open(slice("" + number));
  }

  private void each(int from, int to, IntConsumer action) {
    IntStream.range(from, to).forEach(action);
    keyspace.closeEntries();
  }

  private void fill() {
    each(0, KEYS, i -> key(i).setString(slice("value"), Entry.NEVER));
  }

  private void assertOnlyTheUpperHalfGoes() {
    while (keys.evicted.size() < KEYS / 5) {
      assertThat(evictor.evictSome(0)).isTrue();
    }
    assertThat(keys.evicted).allMatch(key -> Integer.parseInt(key) >= KEYS / 2);
  }

  @Test
  void theLeastRecentlyUsedGoFirstWhicheverTheirDatabase() {
    fill();
    keyspace.setNow(START + 2000);
    each(0, KEYS / 2, i -> key(i).touch());
    // A clock that is set back must not turn the order round.
    keyspace.setNow(START + 1000);

    assertOnlyTheUpperHalfGoes();
  }

  @Test
  void readingDoesNotSaveTheLeastRecentlyModified() {
    keyspace.usage().tracked = Tracked.LAST_WRITE;
    fill();
    keyspace.setNow(START + 1000);
    each(0, KEYS / 2, i -> key(i).setString(slice("other"), Entry.NEVER));
    keyspace.setNow(START + 2000);
    each(KEYS / 2, KEYS, i -> key(i).touch());

    assertOnlyTheUpperHalfGoes();
  }

  @Test
  void theLeastFrequentlyUsedGoFirstHoweverRecent() {
    keyspace.usage().tracked = Tracked.FREQUENCY;
    fill();
    each(0, KEYS / 2, i -> key(i).touch().touch().setString(slice("a longer value"), FAR));
    keyspace.setNow(START + 600_000);
    each(KEYS / 2, KEYS, i -> key(i).touch());

    assertOnlyTheUpperHalfGoes();
  }

  @Test
  void theSoonestToExpireGoFirst() {
    evictor.choose(Order.DEADLINE, true);
    each(0, KEYS, i -> key(i).setString(slice("value"), i % 2 == 0 ? FAR - i : Entry.NEVER));
    while (keys.evicted.size() < KEYS / 10) {
      evictor.evictSome(0);
    }

    assertThat(keys.evicted).allMatch(key -> Integer.parseInt(key) >= KEYS / 2);
  }

  @ParameterizedTest
  @EnumSource
  void aFewKeysWithDeadlinesAreAllFoundAndNoOtherGoes(Order order) {
    evictor.choose(order, true);
    fill();
    List<Integer> timed = List.of(1, 4000, 9999);
    timed.forEach(i -> key(i).setDeadline(i == 1 ? Long.MAX_VALUE : FAR));
    keyspace.closeEntries();

    while (evictor.evictSome(0)) {}

    assertThat(keys.evicted).containsExactlyInAnyOrder("1", "4000", "9999");
  }

  @Test
  void theKeysThatWereOnlySampledStillExpire() {
    evictor.choose(Order.CHANCE, true);
    each(0, KEYS, i -> key(i).setString(slice("value"), START + 10));
    keyspace.setNow(START + 20);

    for (int i = 0; i < 20; i++) {
      keyspace.expireSome();
      evictor.evictSome(0);
    }
    keyspace.setNow(START + 30);
    for (int pass = 0; pass < 2; pass++) {
      while (keyspace.expireSome()) {}
    }

    assertThat(keys.evicted.size() + keys.expired.size()).isEqualTo(KEYS);
  }

  @Test
  void aRunningSnapshotStillGetsEachEvictedKeyOnce() {
    fill();
    List<String> saved = new ArrayList<>();
    Snapshot snapshot =
        keyspace.beginSnapshot(
            new Snapshot.Writer() {
              @Override
              public void write(int database, Entry entry) {
                saved.add(entry.key().toLatin1());
              }

              @Override
              public Pieces begin(int database, Entry entry) {
                throw new AssertionError("No value is large");
              }
            });

    while (evictor.evictSome(0)) {}
    while (!snapshot.isFinished()) {
      snapshot.advance();
    }

    assertThat(keys.evicted).hasSize(KEYS).doesNotHaveDuplicates();
    assertThat(saved.stream().sorted()).isEqualTo(keys.evicted.stream().sorted().toList());
  }

  @Test
  void itStopsAtTheGoal() {
    fill();

    evictor.evictSome(keyspace.usedBytes() - 1);

    assertThat(keys.evicted).hasSize(1);
  }

  @Test
  void aFrequencyRisesEverMoreSlowlyAndDecaysWhileIdle() {
    keyspace.usage().tracked = Tracked.FREQUENCY;
    keyspace.usage().logFactor = 10;
    keyspace.usage().decayMinutes = 2;
    Entry entry = key(1);
    entry.setString(slice("value"), Entry.NEVER);
    assertThat(entry.frequency()).hasValue(5);
    IntStream.range(0, 100_000).forEach(_ -> entry.touch());
    int reached = entry.frequency().orElseThrow();

    keyspace.setNow(START + 20 * 60_000);

    assertThat(reached).isBetween(100, 195);
    assertThat(entry.frequency()).hasValue(reached - 10);
  }
}
