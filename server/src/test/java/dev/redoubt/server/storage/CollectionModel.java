package dev.redoubt.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** Drives one key and a plain Java collection through the same random steps. */
abstract class CollectionModel {
  private static final int STEPS = 4000;
  private static final int STEPS_PER_TIDE = 1000;
  private static final int STEPS_PER_COMPARISON = 25;

  final Random random = new Random();

  /** Makes one random step on both, mostly adding if {@code growing}, and checks its results. */
  abstract void step(Entry entry, boolean growing);

  /** The model's elements, or whatever stands for them, in the order that {@code entry} owes. */
  abstract List<String> expected(Entry entry);

  abstract List<String> actual(Entry entry);

  /** Returns the encodings that the key went through. */
  final Set<String> run(long seed, Consumer<EncodingLimits> limits) {
    random.setSeed(seed);
    Set<String> encodings = new HashSet<>();
    try (TestKeyspace keys = new TestKeyspace()) {
      limits.accept(keys.keyspace.limits());
      for (int i = 0; i < STEPS; i++) {
        Entry entry = keys.open("key");
        step(entry, i / STEPS_PER_TIDE % 2 == 0);
        if (entry.exists()) {
          encodings.add(entry.encodingLabel());
        }
        if (i % STEPS_PER_COMPARISON == 0) {
          replaceWithCopy(keys);
          entry = keys.open("key");
          assertThat(actual(entry)).isEqualTo(expected(entry));
          assertThat(entry.exists()).isNotEqualTo(expected(entry).isEmpty());
        }
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("With seed " + seed, e);
    }
    return encodings;
  }

  /** Snapshots and the log rely on an entry being marked exactly when it is written. */
  static void assertChanged(Entry entry, boolean changed) {
    assertThat(entry.isChanged()).as("marked as changed").isEqualTo(changed);
  }

  static boolean isTable(Entry entry) {
    return entry.exists() && entry.encodingLabel().equals("hashtable");
  }

  /** Whatever the copy still shared with the original is garbage afterwards. */
  private static void replaceWithCopy(TestKeyspace keys) {
    Entry original = keys.open("key");
    if (original.exists()) {
      Entry copy = keys.alsoOpen("copy");
      copy.copyFrom(original);
      original.moveFrom(copy);
      while (keys.keyspace.reclaimSome()) {}
    }
  }
}
