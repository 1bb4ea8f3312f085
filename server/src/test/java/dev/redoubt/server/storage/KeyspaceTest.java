package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyspaceTest {
  private record Stored(String value, long deadline) {
    static Stored of(Entry entry) {
      return entry.exists()
          ? new Stored(entry.asString().get().toLatin1(), entry.deadline())
          : null;
    }
  }

  @AutoClose private final TestKeyspace store = new TestKeyspace();
  private final Keyspace keyspace = store.keyspace;
  private final Database first = keyspace.databases().getFirst();
  private final Map<String, Stored> model = new HashMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void keysBehaveAsAMapAndExpireOnTime(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 100; round++) {
      for (int i = 0; i < 500; i++) {
        writeAtRandom(random);
      }
      passTime(random.nextInt(30));
      while (keyspace.expireSome()) {}
      assertThat(first.size()).isEqualTo(model.size());
      assertThat(first.timedKeys())
          .isEqualTo(model.values().stream().filter(s -> s.deadline != Entry.NEVER).count());
    }
    Map<String, Stored> scanned = new HashMap<>();
    first.scan(
        0,
        Long.MAX_VALUE,
        _ -> true,
        entry -> scanned.put(entry.key().toLatin1(), Stored.of(entry)));
    assertThat(scanned).isEqualTo(model);
  }

  @Test
  void expiryRestsAfterLookingAtManyKeysToFindFew() {
    for (int i = 0; i < 50_000; i++) {
      long deadline = i < 500 ? 10 : i < 1000 ? 11 : Entry.NEVER;
      first.open(slice("key" + i)).setString(slice("value"), deadline);
      keyspace.closeEntries();
    }

    assertThat(keysLeftAt(11)).isEqualTo(49_500);
    assertThat(keysLeftAt(12)).isEqualTo(49_500);
    assertThat(keysLeftAt(20)).isEqualTo(49_000);
  }

  @Test
  void expiryDoesNotRestWhileALargeHashHasFieldsDue() {
    for (int i = 0; i < 50_000; i++) {
      HashValue hash = first.open(slice(i < 5000 ? "large" : "small" + i)).asHash();
      hash.expectDeadlines();
      hash.put(slice("field" + i), slice("value"), i < 5500 ? 10 : 1000);
      keyspace.closeEntries();
    }

    assertThat(keysLeftAt(11)).isEqualTo(44_500);
  }

  private long keysLeftAt(long now) {
    keyspace.setNow(now);
    while (keyspace.expireSome()) {}
    return first.size();
  }

  @Test
  void aCommandThatStoresMuchLeavesAFlushedDatabaseToTheBackground() {
    for (int i = 0; i < 5_000; i++) {
      first.open(slice("key" + i)).setString(slice("value"), Entry.NEVER);
      keyspace.closeEntries();
    }
    first.flush();

    keyspace.reclaimer.makeWayFor(1_000_000);

    assertThat(keyspace.awaitingReclaim()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aSnapshotIsOneMomentWhateverIsWrittenMeanwhile(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 4000; i++) {
        writeAtRandom(random);
      }
      // The first pass may have been under way since an earlier time.
      for (int pass = 0; pass < 2; pass++) {
        while (keyspace.expireSome()) {}
      }
      Map<String, Stored> expected = new HashMap<>(model);
      Map<String, Stored> saved = new HashMap<>();
      Snapshot snapshot =
          keyspace.beginSnapshot(
              new Snapshot.Writer() {
                @Override
                public void write(int database, Entry entry) {
                  assertThat(database).isZero();
                  assertThat(saved.put(entry.key().toLatin1(), Stored.of(entry))).isNull();
                }

                @Override
                public Pieces begin(int database, Entry entry) {
                  throw new AssertionError("No value here is large");
                }
              });
      while (!snapshot.isFinished()) {
        for (int i = 0; i < 100; i++) {
          writeAtRandom(random);
        }
        passTime(5);
        keyspace.expireSome();
        if (random.nextInt(60) == 0) {
          first.swapWith(keyspace.databases().getLast());
          keyspace.databases().forEach(Database::flush);
          model.clear();
        }
        keyspace.reclaimSome();
        snapshot.advance();
      }
      assertThat(saved).isEqualTo(expected);
    }
  }

  @Test
  void anExpiredKeyIsDeletedOnlyWhereThatIsAllowed() {
    store.open("k").setString(slice("v"), 10);
    keyspace.setNow(11);

    keyspace.setExpiry(Expiry.IGNORE);
    assertThat(store.open("k").exists()).isTrue();
    keyspace.setExpiry(Expiry.HIDE);
    assertThat(store.open("k").exists()).isFalse();
    assertThat(first.randomKey(new Random(1))).isNull();
    assertThat(keyspace.expireSome()).isFalse();
    assertThat(first.size()).isOne();

    keyspace.setExpiry(Expiry.DELETE);
    assertThat(store.open("k").exists()).isFalse();
    assertThat(first.size()).isZero();
    assertThat(store.expired).isEqualTo(List.of("k"));
  }

  private void passTime(int millis) {
    keyspace.setNow(keyspace.now() + millis);
    model.values().removeIf(s -> s.deadline != Entry.NEVER && s.deadline < keyspace.now());
  }

  private void writeAtRandom(Random random) {
    String key = randomKey(random);
    String text =
        HexFormat.of().toHexDigits(random.nextLong()).repeat(20).substring(0, random.nextInt(300));
    long deadline = random.nextBoolean() ? Entry.NEVER : keyspace.now() + random.nextInt(300);
    Stored old = model.get(key);
    Entry entry = store.open(key);
    assertThat(Stored.of(entry)).isEqualTo(old);
    String otherKey = randomKey(random);
    switch (old == null || otherKey.equals(key) ? 0 : random.nextInt(6)) {
      case 0 -> {
        entry.setString(slice(text), deadline);
        model.put(key, new Stored(text, deadline));
      }
      case 1 -> {
        entry.setDeadline(deadline);
        model.put(key, new Stored(old.value, deadline));
      }
      case 2 -> {
        entry.asString().write(old.value.length() + 2, slice(text));
        model.put(key, new Stored(old.value + "\0\0" + text, old.deadline));
      }
      case 3 -> {
        store.alsoOpen(otherKey).moveFrom(entry);
        model.put(otherKey, model.remove(key));
      }
      case 4 -> {
        store.alsoOpen(otherKey).copyFrom(entry);
        model.put(otherKey, old);
      }
      default -> {
        entry.delete();
        model.remove(key);
      }
    }
    assertThat(Stored.of(entry)).isEqualTo(model.get(key));
  }

  private static String randomKey(Random random) {
    int number = random.nextInt(3000);
    return (number % 50 == 0 ? "long".repeat(70) : "k") + number;
  }
}
