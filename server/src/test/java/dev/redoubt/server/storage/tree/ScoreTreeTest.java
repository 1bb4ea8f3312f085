package dev.redoubt.server.storage.tree;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.GuardedAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreTreeTest {
  private final Allocator allocator = new GuardedAllocator();
  private final Map<String, Long> elements = new HashMap<>();
  private final TreeSet<Scored> model = new TreeSet<>();
  private long tree = allocator.allocate(ScoreTree.HEADER_BYTES);

  @AfterEach
  void allMemoryComesBack() {
    release(tree, elements);
    assertThat(allocator.usedBytes()).isZero();
  }

  @ParameterizedTest(name = "seed {0}, nodes of {1} bytes, equal scores: {2}")
  @CsvSource({"1,104,false", "2,104,true", "3,160,false", "4,400,true", "5,1024,false"})
  void agreesWithATreeSet(long seed, int nodeBytes, boolean equalScores) {
    Random random = new Random(seed);
    ScoreTree.create(allocator, tree, nodeBytes);
    for (int step = 0; step < 24_000; step++) {
      boolean growing = step / 6000 % 2 == 0;
      String member = Scored.randomMember(random, 1500);
      if (elements.containsKey(member)) {
        remove(member);
      }
      if (growing) {
        insert(member, equalScores ? 7 : Scored.randomScore(random));
      }
      if (step % 400 == 0) {
        checkOrder();
        checkBounds(random, equalScores);
      }
      if (step % 5000 == 4999) {
        continueOnACopy();
      }
    }
    List.copyOf(elements.keySet()).forEach(this::remove);
    assertThat(allocator.usedBytes()).isEqualTo(ScoreTree.HEADER_BYTES + nodeBytes);
  }

  @ParameterizedTest(name = "seed {0}, nodes of {1} bytes")
  @CsvSource({"1,104", "2,160", "3,1024"})
  void losesRangesOfAnyLength(long seed, int nodeBytes) {
    Random random = new Random(seed);
    ScoreTree.create(allocator, tree, nodeBytes);
    for (int i = 0; i < 3000; i++) {
      insert("m" + i, random.nextInt(100));
    }
    while (!model.isEmpty()) {
      int count = 1 + random.nextInt(Math.min(model.size(), 300));
      int last = model.size() - count;
      int from = Math.clamp(random.nextInt(-300, last + 300), 0, last);
      for (Scored gone : List.copyOf(model).subList(from, from + count)) {
        model.remove(gone);
        long element = elements.remove(gone.member());
        allocator.free(element, Element.size(element));
      }
      ScoreTree.removeRange(allocator, tree, from, from + count);
      checkOrder();
    }
    assertThat(allocator.usedBytes()).isEqualTo(ScoreTree.HEADER_BYTES + nodeBytes);
  }

  @Test
  void bothZerosAreOneScore() {
    ScoreTree.create(allocator, tree, ScoreTree.MIN_NODE_BYTES);
    for (int i = 0; i < 40; i++) {
      insert("m" + i, i % 2 == 0 ? 0.0 : -0.0);
    }
    checkOrder();
    assertThat(ScoreTree.countBelow(tree, 0.0, false)).isZero();
    assertThat(ScoreTree.countBelow(tree, -0.0, true)).isEqualTo(40);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1, 0})
  void nodesStayWellFilledWhetherScoresRiseFallOrScatter(int slope) {
    Random random = new Random(1);
    ScoreTree.create(allocator, tree, ScoreTree.USUAL_NODE_BYTES);
    int count = 40_000;
    for (int i = 0; i < count; i++) {
      insert("m" + i, slope == 0 ? random.nextInt() : slope * i);
    }
    long elementBytes = elements.values().stream().mapToLong(Element::size).sum();
    assertThat(allocator.usedBytes() - elementBytes).isLessThan(18L * count);
  }

  private void insert(String member, double score) {
    long element = allocator.allocate(Element.size(slice(member), score));
    Element.write(element, slice(member), score);
    ScoreTree.insert(allocator, tree, element, slice(member));
    elements.put(member, element);
    model.add(new Scored(member, score));
  }

  private void remove(String member) {
    long element = elements.remove(member);
    assertThat(model.remove(read(element))).isTrue();
    ScoreTree.remove(allocator, tree, element, slice(member));
    allocator.free(element, Element.size(element));
  }

  private void checkOrder() {
    TreeCursor cursor = new TreeCursor();
    cursor.open(tree);
    List<Scored> seen = new ArrayList<>();
    for (int rank = model.size() - 1; rank >= 0; rank--) {
      long element = cursor.elementAt(rank);
      seen.add(read(element));
      assertThat(ScoreTree.rank(tree, element, slice(seen.getLast().member()))).isEqualTo(rank);
    }
    assertThat(seen.reversed()).isEqualTo(List.copyOf(model));
  }

  private void checkBounds(Random random, boolean equalScores) {
    for (int i = 0; i < 10; i++) {
      boolean orEqual = random.nextBoolean();
      if (equalScores) {
        String bound = Scored.randomMember(random, 1500);
        assertThat(ScoreTree.countBelow(tree, slice(bound), orEqual))
            .isEqualTo(model.stream().filter(each -> each.isBelow(bound, orEqual)).count());
      } else {
        double bound = Scored.randomScore(random);
        assertThat(ScoreTree.countBelow(tree, bound, orEqual))
            .isEqualTo(model.stream().filter(each -> each.isBelow(bound, orEqual)).count());
      }
    }
  }

  private void continueOnACopy() {
    Map<String, Long> originals = Map.copyOf(elements);
    elements.replaceAll((member, element) -> allocator.duplicate(element, Element.size(element)));
    long copy = allocator.duplicate(tree, ScoreTree.HEADER_BYTES);
    ScoreTree.duplicate(allocator, copy, element -> elements.get(read(element).member()));
    release(tree, originals);
    tree = copy;
  }

  private void release(long header, Map<String, Long> owned) {
    owned.values().forEach(element -> allocator.free(element, Element.size(element)));
    while (!ScoreTree.releaseSome(allocator, header)) {}
    allocator.free(header, ScoreTree.HEADER_BYTES);
  }

  private static Scored read(long element) {
    return new Scored(Blob.read(element, new Slice()).toLatin1(), Element.score(element));
  }
}
