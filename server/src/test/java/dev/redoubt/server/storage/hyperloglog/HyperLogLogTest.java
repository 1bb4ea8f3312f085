package dev.redoubt.server.storage.hyperloglog;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.TestKeyspace;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HyperLogLogTest {
  private static final String STALE = "\0".repeat(10) + "\u0080";
  private static final int NEVER_DENSE = Integer.MAX_VALUE;

  @AutoClose private final TestKeyspace keys = new TestKeyspace();
  private final HyperLogLog view = new HyperLogLog();
  private final Union union = new Union();

  @ParameterizedTest(name = "{0} elements")
  @ValueSource(ints = {1, 50, 1500, 40_000})
  void bothFormsAndAMergerOfPartsHaveTheSameRegisters(int elements) {
    for (int i = 0; i < elements; i++) {
      add("sparse", NEVER_DENSE, i);
      add("dense", 0, i);
      add("part" + i % 3, 3000, i);
    }
    union.clear();
    for (int part = 0; part < 3; part++) {
      open("part" + part, 3000).addTo(union);
    }
    open("merged", 0).raiseTo(union);
    open("sparse", 0).addTo(union.clear());
    open("expanded", 0).raiseTo(union);

    assertThat(bytes("merged")).isEqualTo(bytes("dense")).isEqualTo(bytes("expanded"));
    assertThat(open("dense", 0).count(false))
        .isEqualTo(open("sparse", 0).count(false))
        .isEqualTo(union.count())
        .isCloseTo(elements, withinPercentage(3));
  }

  @Test
  void unitesAndCountsDenseRegistersOfEveryValue() {
    Histogram model = new Histogram();
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      int[] highest = new int[DenseRegisters.COUNT];
      union.clear();
      for (int part = 0; part <= seed % 4; part++) {
        long registers = slice("\0".repeat(DenseRegisters.BYTES)).address();
        int bound = seed < 4 ? DenseRegisters.VALUES : seed < 8 ? 36 + seed : random.nextInt(2, 36);
        for (int i = 0; i < highest.length; i++) {
          int value = random.nextInt(bound);
          DenseRegisters.raise(registers, i, value);
          highest[i] = Math.max(highest[i], value);
        }
        union.addDense(registers);
      }
      long all = slice("\0".repeat(DenseRegisters.BYTES)).address();
      union.writeTo(all);
      model.clear();
      Arrays.stream(highest).forEach(value -> model.move(0, value));

      assertThat(IntStream.range(0, highest.length).map(i -> DenseRegisters.get(all, i)).toArray())
          .as("seed %d", seed)
          .isEqualTo(highest);
      assertThat(union.count()).as("seed %d", seed).isEqualTo(model.estimate());
    }
  }

  @Test
  void seekingFindsTheRunThatSteppingDoes() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      long start = slice("\0".repeat(DenseRegisters.COUNT)).address();
      long end = start;
      int longest = 64 << seed % 6;
      for (int left = DenseRegisters.COUNT, length; left > 0; left -= length) {
        int value = random.nextInt(3) == 0 ? random.nextInt(1, Runs.MAX_VALUE + 1) : 0;
        length = Math.min(left, 1 + random.nextInt(value == 0 ? longest : Runs.MAX_VALUE_LENGTH));
        end = Runs.write(end, value, length);
      }
      Runs sought = new Runs();
      for (Runs stepped = new Runs().open(start, end); stepped.next(); ) {
        sought.open(start, end).seek(stepped.first() + random.nextInt(stepped.length()));

        assertThat(new long[] {sought.first(), sought.address(), sought.previousAddress()})
            .as("seed %d", seed)
            .isEqualTo(new long[] {stepped.first(), stepped.address(), stepped.previousAddress()});
      }
    }
  }

  /** The guarded allocator notices a write outside the value. */
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void damagedRunsAreUsedOrRefusedWithNoChange(long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 300; i++) {
      add("sound", 3000, i);
    }
    String runs = bytes("sound").substring(16);
    List<Consumer<HyperLogLog>> uses =
        List.of(
            log -> log.add(slice("e" + random.nextInt())),
            log -> log.count(true),
            log -> log.addTo(union.clear()));
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      String damaged =
          runs.substring(0, random.nextInt(runs.length()))
              + randomBytes(random, random.nextInt(4))
              + (random.nextBoolean() ? "" : runs.substring(random.nextInt(runs.length())));
      keys.open("damaged").setString(slice("HYLL\1" + STALE + damaged), Entry.NEVER);
      Entry entry = keys.open("damaged");
      try {
        uses.get(round % uses.size()).accept(view.open(entry.asString(), random.nextInt(3000)));
      } catch (CorruptRunsException _) {
        refused++;
        assertThat(entry.isChanged()).isFalse();
      }
    }
    assertThat(refused).isBetween(2000, 2900);
  }

  private void add(String key, int maxSparseBytes, int element) {
    HyperLogLog log = open(key, maxSparseBytes);
    log.createIfMissing();
    log.add(slice("element" + element));
  }

  private HyperLogLog open(String key, int maxSparseBytes) {
    return view.open(keys.open(key).asString(), maxSparseBytes);
  }

  private String bytes(String key) {
    return keys.open(key).asString().bytes().toLatin1();
  }

  private static String randomBytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }
}
