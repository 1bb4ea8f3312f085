package dev.redoubt.server.storage.bitmap;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.StringValue;
import dev.redoubt.server.storage.TestKeyspace;
import dev.redoubt.server.storage.bitmap.BitCombiner.Operator;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with taking one bit at a time. */
class BitsTest {
  private final BitCounter plain = new BitCounter(true);
  private final BitCounter adding = new BitCounter(false);

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void countsAndFindsInAnyRange(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = new byte[random.nextInt(1, 200)];
      Arrays.fill(bytes, (byte) -random.nextInt(2));
      for (int odd = random.nextInt(4); odd > 0; odd--) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      int first = random.nextInt(bytes.length * 8);
      int last = random.nextInt(first, bytes.length * 8);
      Slice view = view(bytes);

      assertThat(count(view, first, last))
          .isEqualTo(IntStream.rangeClosed(first, last).filter(i -> bit(bytes, i)).count());
      for (boolean wanted : List.of(false, true)) {
        IntStream found = IntStream.rangeClosed(first, last).filter(i -> bit(bytes, i) == wanted);
        assertThat(Bits.find(view, wanted, first, last)).isEqualTo(found.findFirst().orElse(-1));
      }
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void writesAFieldAndNothingElse(long seed) {
    Random random = new Random(seed);
    try (TestKeyspace keys = new TestKeyspace()) {
      for (int round = 0; round < 2000; round++) {
        StringValue string = keys.open("key" + round / 4).asString();
        byte[] before = string.bytes().toBytes();
        int offset = random.nextInt(100);
        int width = random.nextInt(1, 65);
        long value = random.nextLong();

        string.padTo(Bits.bytesFor(offset + width));
        Bits.set(string.edit(), offset, width, value);

        assertThat(Bits.get(string.bytes(), offset, width))
            .isEqualTo(value & (-1L >>> (64 - width)));
        byte[] after = string.bytes().toBytes();
        for (int i = 0; i < after.length * 8; i++) {
          int place = offset + width - 1 - i;
          boolean expected =
              (i >= offset && place >= 0) ? ((value >> place) & 1) == 1 : bit(before, i);
          assertThat(bit(after, i)).isEqualTo(expected);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void combinesSourcesOfAnyLengths(Operator operator) {
    Random random = new Random(1);
    BitCombiner combiner = new BitCombiner();
    for (int round = 0; round < 8; round++) {
      List<byte[]> sources =
          Stream.generate(() -> new byte[random.nextInt(random.nextBoolean() ? 40 : 9000)])
              .limit(operator == Operator.NOT ? 1 : random.nextInt(2, 5))
              .toList();
      sources.forEach(random::nextBytes);
      byte[] expected = new byte[sources.stream().mapToInt(s -> s.length).max().orElseThrow()];
      Slice target = view(expected);
      for (int i = 0; i < expected.length * 8; i++) {
        expected[i / 8] |= (byte) (isSet(operator, sources, i) ? 0x80 >> i % 8 : 0);
      }

      combiner.combine(operator, sources.stream().map(BitsTest::view).toList(), target);

      assertThat(target.toBytes()).isEqualTo(expected);

      List<Slice> views = sources.stream().map(BitsTest::view).toList();
      Slice longest = Collections.max(views, Comparator.comparingInt(Slice::length));
      combiner.combine(operator, views, longest);
      assertThat(longest.toBytes()).as("in place").isEqualTo(expected);
    }
  }

  @Test
  void countsAndFindsAcrossBlocks() {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      boolean wanted = seed % 2 == 0;
      byte[] bytes = new byte[random.nextInt(1, 70_000)];
      Arrays.fill(bytes, (byte) (wanted ? 0 : -1));
      int first = random.nextInt(Math.min(bytes.length * 8, 200));
      int last = Math.max(first, bytes.length * 8 - 1 - random.nextInt(200));
      int nearBlockEnd = first + 8 * 16_384 * random.nextInt(1, 4) + random.nextInt(-64, 128);
      int odd = (seed % 4 < 2 ? nearBlockEnd : random.nextInt(1 << 20)) % (bytes.length * 8);
      bytes[odd / 8] ^= (byte) (0x80 >> odd % 8);
      int inside = odd >= first && odd <= last ? 1 : 0;
      Slice view = view(bytes);

      assertThat(Bits.find(view, wanted, first, last))
          .as("seed %d", seed)
          .isEqualTo(inside == 1 ? odd : Bits.NOT_FOUND);
      assertThat(count(view, first, last))
          .as("seed %d", seed)
          .isEqualTo(wanted ? inside : last - first + 1 - inside);
    }
  }

  private long count(Slice bytes, long first, long last) {
    long count = plain.count(bytes, first, last);
    assertThat(adding.count(bytes, first, last)).isEqualTo(count);
    return count;
  }

  /** Every fourth string has all its bits set. */
  @Test
  void countsLongStrings() {
    for (int seed = 0; seed < 24; seed++) {
      Random random = new Random(seed);
      byte[] bytes = new byte[random.nextInt(90_000, 600_000)];
      Arrays.fill(bytes, (byte) -1);
      if (seed % 4 > 0) {
        random.nextBytes(bytes);
      }
      int from = random.nextInt(100);
      int to = bytes.length - random.nextInt(100);

      assertThat(count(view(bytes), 8L * from, 8L * to - 1))
          .as("seed %d", seed)
          .isEqualTo(BitSet.valueOf(Arrays.copyOfRange(bytes, from, to)).cardinality());
    }
  }

  private static boolean isSet(Operator operator, List<byte[]> sources, int index) {
    boolean first = bit(sources.getFirst(), index);
    int count = 0;
    for (byte[] source : sources) {
      count += bit(source, index) ? 1 : 0;
    }
    return switch (operator) {
      case AND -> count == sources.size();
      case OR -> count > 0;
      case XOR -> count % 2 == 1;
      case NOT -> !first;
      case DIFF -> first && count == 1;
      case DIFF1 -> !first && count > 0;
      case ANDOR -> first && count > 1;
      case ONE -> count == 1;
    };
  }

  private static boolean bit(byte[] bytes, int index) {
    return index / 8 < bytes.length && (bytes[index / 8] & (0x80 >> index % 8)) != 0;
  }

  private static Slice view(byte[] bytes) {
    return slice(new String(bytes, ISO_8859_1));
  }
}
