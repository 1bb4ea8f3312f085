package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.tree.ScoreTree;
import dev.redoubt.server.storage.tree.Scored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortedSetValueTest {
  private final TestKeyspace keys = new TestKeyspace();
  private final Map<String, Double> model = new HashMap<>();

  @BeforeEach
  void useTinyNodes() {
    keys.keyspace.limits().treeNodeBytes = ScoreTree.MIN_NODE_BYTES;
  }

  @AfterEach
  void allMemoryComesBack() {
    keys.close();
  }

  @ParameterizedTest(name = "seed {0}, {1} members, packed up to {2}, equal scores: {3}")
  @CsvSource({"1,6,128,false", "2,60,128,true", "3,40,16,false", "4,5,0,false", "5,400,8,true"})
  void agreesWithAMap(long seed, int choices, int packedEntries, boolean equalScores) {
    keys.keyspace.limits().zsetMaxListpackEntries = packedEntries;
    Random random = new Random(seed);
    for (int step = 0; step < 5000; step++) {
      String member = Scored.randomMember(random, choices);
      double score = equalScores ? 1 : Scored.randomScore(random);
      Map<String, Double> before = Map.copyOf(model);
      Entry entry = keys.open("z");
      change(entry.asSortedSet(), random, member, score);
      assertThat(entry.isChanged()).isEqualTo(!model.equals(before));
      assertThat(entry.exists()).isEqualTo(!model.isEmpty());
      if (step % 10 == 0) {
        checkReads(entry.asSortedSet(), random, Scored.randomMember(random, choices), equalScores);
      }
      if (step % 300 == 0 && entry.exists()) {
        Entry copy = keys.alsoOpen("copy");
        copy.copyFrom(entry);
        entry.moveFrom(copy);
      }
    }
  }

  @ParameterizedTest(name = "seed {0}, equal scores: {1}")
  @CsvSource({"1,false", "2,true"})
  void agreesWithAMapWhileItIsFilledFromNothing(long seed, boolean equalScores) {
    Random random = new Random(seed);
    SortedSetValue set = keys.open("z").asSortedSet();
    set.expect(100);
    for (int step = 0; step < 1000; step++) {
      String member = Scored.randomMember(random, 60);
      change(set, random, member, equalScores ? 1 : Scored.randomScore(random));
      assertThat(contents(set)).isEqualTo(sorted());
    }
  }

  private void change(SortedSetValue set, Random random, String member, double score) {
    int choice = random.nextInt(200);
    if (choice < 140) {
      Double old = model.put(member, score);
      assertThat((Double) set.put(slice(member), score)).isEqualTo(orNaN(old));
    } else if (choice < 198) {
      assertThat(set.remove(slice(member))).isEqualTo(model.remove(member) != null);
    } else {
      int from = choice == 198 ? 0 : random.nextInt(model.size() + 1);
      int to = Math.min(random.nextInt(from, 2 * model.size() + 1), model.size());
      sorted().subList(from, to).forEach(each -> model.remove(each.member()));
      set.removeRange(from, to);
    }
  }

  private void checkReads(SortedSetValue set, Random random, String member, boolean equalScores) {
    List<Scored> sorted = sorted();
    assertThat(contents(set)).isEqualTo(sorted);
    assertThat((Double) set.score(slice(member))).isEqualTo(orNaN(model.get(member)));
    assertThat(set.rank(slice(member)))
        .isEqualTo(sorted.stream().map(Scored::member).toList().indexOf(member));

    boolean orEqual = random.nextBoolean();
    double score = Scored.randomScore(random);
    assertThat(set.countBelow(score, orEqual))
        .isEqualTo(sorted.stream().filter(each -> each.isBelow(score, orEqual)).count());
    if (equalScores) {
      assertThat(set.countBelow(slice(member), orEqual))
          .isEqualTo(sorted.stream().filter(each -> each.isBelow(member, orEqual)).count());
    }

    Map<String, Double> scanned = new HashMap<>();
    long position = 0;
    do {
      position = set.scan(position, 7, (name, value) -> scanned.put(name.toLatin1(), value));
    } while (position != 0);
    assertThat(scanned).isEqualTo(model);

    int from = random.nextInt(sorted.size() + 1);
    int to = random.nextInt(from, sorted.size() + 1);
    SortedSetValue copy = draft();
    copy.copyRange(set, from, to);
    assertThat(contents(copy)).isEqualTo(sorted.subList(from, to));
    assertThat(copy.isPacked())
        .isEqualTo(to - from <= keys.keyspace.limits().zsetMaxListpackEntries);
  }

  @Test
  void leavesThePackedFormPastEitherLimitAndNeverReturns() {
    Entry many = keys.open("many");
    for (int i = 0; i < 128; i++) {
      many.asSortedSet().put(slice("m" + i), i);
    }
    assertThat(many.encodingLabel()).isEqualTo("listpack");
    many.asSortedSet().put(slice("one more"), 0);
    many.asSortedSet().removeRange(1, 129);
    assertThat(many.encodingLabel()).isEqualTo("skiplist");

    Entry wide = keys.open("wide");
    wide.asSortedSet().put(slice("x".repeat(64)), 1);
    assertThat(wide.encodingLabel()).isEqualTo("listpack");
    wide.asSortedSet().put(slice("x".repeat(65)), 1);
    assertThat(wide.encodingLabel()).isEqualTo("skiplist");
  }

  @Test
  void aLargeSetIsSortedOnceAndFreedInPieces() {
    Random random = new Random(1);
    SortedSetValue set = draft();
    SortedSetValue source = draft();
    try (MemberPool pool = new MemberPool()) {
      for (int i = 0; i < 9000; i++) {
        String prefix = i % 7 == 0 ? "x".repeat(i % 300) : "";
        String member = prefix + Scored.randomMember(random, 6000) + "\0".repeat(i % 3);
        model.put(member, i % 2 == 0 ? 1 : Scored.randomScore(random));
        source.put(slice(member), model.get(member));
      }
      SetValue shuffled = keys.keyspace.databases().getFirst().draft().asSet();
      model.keySet().forEach(member -> shuffled.add(slice(member)));
      MemberBatch batch = new MemberBatch();
      for (batch.open(shuffled.members()); batch.next(); ) {
        batch.keepCommon(source.members());
        for (int i = 0; i < batch.size(); i++) {
          batch.setScore(i, batch.scoreIn(source.members(), i));
        }
        pool.merge(batch, Aggregate.SUM);
      }
      pool.sort();
      set.fill(pool);
    }
    assertThat(contents(set)).isEqualTo(sorted());
    keys.keyspace.closeEntries();
    assertThat(keys.keyspace.reclaimSome()).isTrue();
  }

  private SortedSetValue draft() {
    return keys.keyspace.databases().getFirst().draft().asSortedSet();
  }

  private List<Scored> sorted() {
    return model.entrySet().stream()
        .map(each -> new Scored(each.getKey(), each.getValue()))
        .sorted()
        .toList();
  }

  private static List<Scored> contents(SortedSetValue set) {
    List<Scored> seen = new ArrayList<>();
    set.forEach((member, score) -> seen.add(new Scored(member.toLatin1(), score)));
    return seen;
  }

  private static Double orNaN(Double score) {
    return score == null ? Double.NaN : score;
  }
}
