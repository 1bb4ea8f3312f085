package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RankingTest {
  @Test
  void sortsAsAStableSortDoes() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      int narrowing = random.nextInt(Long.SIZE);
      long[] ranks =
          LongStream.generate(() -> random.nextLong() >> random.nextInt(narrowing, Long.SIZE))
              .limit(random.nextInt(1 << random.nextInt(14)))
              .toArray();
      Ranking ranking = new Ranking();
      IntStream.range(0, ranks.length).forEach(i -> ranking.add(ranks[i], i));

      int wanted = random.nextBoolean() ? ranks.length : random.nextInt(ranks.length + 1);
      ranking.sortFirst(wanted);

      List<Long> expected =
          LongStream.range(0, ranks.length)
              .boxed()
              .sorted(Comparator.comparingLong(i -> ranks[i.intValue()]))
              .toList();
      assertThat(IntStream.range(0, wanted).mapToObj(ranking::item).toList())
          .as("seed %d", seed)
          .isEqualTo(expected.subList(0, wanted));
      ranking.release();
    }
  }
}
