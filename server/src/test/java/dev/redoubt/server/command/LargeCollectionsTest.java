package dev.redoubt.server.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Commands that work in batches, on collections of every form and of many batches. */
class LargeCollectionsTest {
  private static final TestNode NODE = new TestNode();
  private static final int[] SIZES = {0, 3, 100, 400, 2500};

  @AfterAll
  static void stop() throws IOException {
    NODE.close();
  }

  @Test
  void aRequestThatRepeatsItsMembersLeavesNoRoomyTable() {
    Stream<String> repeats = IntStream.range(0, 50_000).mapToObj(i -> "member" + i % 50);
    NODE.call(Stream.concat(Stream.of("SADD", "repeats"), repeats).toArray(String[]::new));

    assertThat(NODE.call("MEMORY", "USAGE", "repeats").number()).isBetween(500L, 12_000L);
  }

  @Test
  void algebraAgreesWithMaps() {
    for (int seed = 0; seed < 24; seed++) {
      Random random = new Random(seed);
      boolean onlySets = seed % 2 == 0;
      NODE.ask("FLUSHALL");
      Map<String, Integer> union = fill("a", onlySets || random.nextBoolean(), random);
      Map<String, Integer> common = new HashMap<>(union);
      Map<String, Integer> difference = new HashMap<>(union);
      for (String key : List.of("b", "c")) {
        Map<String, Integer> other = fill(key, onlySets || random.nextBoolean(), random);
        other.forEach((member, score) -> union.merge(member, score, Integer::sum));
        common.keySet().retainAll(other.keySet());
        common.replaceAll((member, score) -> score + other.get(member));
        difference.keySet().removeAll(other.keySet());
      }
      check("UNION", union, onlySets, seed);
      check("INTER", common, onlySets, seed);
      check("DIFF", difference, onlySets, seed);
      int limit = 1 + random.nextInt(200);
      assertThat(NODE.ask((onlySets ? "S" : "Z") + "INTERCARD 3 a b c LIMIT " + limit))
          .as("seed %d", seed)
          .isEqualTo(String.valueOf(Math.min(limit, common.size())));
    }
  }

  @Test
  void sortAgreesWithAStableSort() {
    for (int seed = 0; seed < 16; seed++) {
      Random random = new Random(seed);
      boolean alphabetical = seed % 2 == 0;
      boolean descending = seed % 4 < 2;
      int range = 1 << random.nextInt(1, 12);
      Map<String, Integer> weights = new HashMap<>();
      random.ints(700).forEach(id -> weights.put("e" + id, random.nextInt(range)));
      List<String> elements = new ArrayList<>(weights.keySet());
      NODE.ask("FLUSHALL");
      NODE.ask("RPUSH l " + String.join(" ", elements));
      NODE.ask(
          elements.stream()
              .map(element -> " w:" + element + " " + weights.get(element))
              .collect(joining("", "MSET", "")));

      Comparator<String> order =
          alphabetical
              ? Comparator.comparing(element -> weights.get(element).toString())
              : Comparator.<String, Integer>comparing(weights::get).thenComparing(e -> e);
      int offset = random.nextInt(1 << random.nextInt(10));
      int count = 1 + random.nextInt(1 << random.nextInt(10));
      Stream<String> expected =
          elements.stream()
              .sorted(descending ? order.reversed() : order)
              .skip(offset)
              .limit(count)
              .map(element -> "nil, " + element + ", " + weights.get(element));
      String command =
          "SORT l BY w:* GET none:* GET # GET w:* LIMIT %d %d %s%s"
              .formatted(offset, count, descending ? "DESC" : "ASC", alphabetical ? " ALPHA" : "");
      assertThat(NODE.ask(command)).as("seed %d", seed).isEqualTo(expected.toList().toString());
    }
  }

  private static Map<String, Integer> fill(String key, boolean asSet, Random random) {
    int size = SIZES[random.nextInt(SIZES.length)];
    boolean onlyIntegers = random.nextBoolean();
    Map<String, Integer> scores = new HashMap<>();
    while (scores.size() < size) {
      int id = random.nextInt(2 * size);
      String prefix = onlyIntegers || id % 2 == 0 ? "" : "m".repeat(id % 40);
      scores.put(prefix + id, asSet ? 1 : random.nextInt(100));
    }
    var command = new StringBuilder((asSet ? "SADD " : "ZADD ") + key);
    scores.forEach(
        (member, score) -> command.append(asSet ? " " : " " + score + " ").append(member));
    if (size > 0) {
      NODE.ask(command.toString());
    }
    return scores;
  }

  private static void check(String name, Map<String, Integer> scores, boolean asSets, int seed) {
    if (asSets) {
      NODE.ask("S" + name + "STORE out a b c");
      for (String command : List.of("S" + name + " a b c", "SMEMBERS out", "SINTER out out")) {
        String reply = NODE.ask(command);
        assertThat(
                Splitter.onPattern("[\\[\\], ]").omitEmptyStrings().splitToStream(reply).sorted())
            .as("seed %d: %s", seed, command)
            .isEqualTo(scores.keySet().stream().sorted().toList());
      }
      return;
    }
    List<String> expected =
        scores.keySet().stream()
            .sorted(Comparator.<String, Integer>comparing(scores::get).thenComparing(m -> m))
            .map(member -> member + ", " + scores.get(member))
            .toList();
    NODE.ask("Z" + name + "STORE out 3 a b c");
    for (String command : List.of("Z" + name + " 3 a b c", "ZRANGE out 0 -1", "ZINTER 1 out")) {
      assertThat(NODE.ask(command + " WITHSCORES"))
          .as("seed %d: %s", seed, command)
          .isEqualTo(expected.toString());
    }
  }
}
