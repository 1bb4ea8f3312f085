package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetValueTest extends CollectionModel {
  private final Set<String> model = new LinkedHashSet<>();
  private int members;
  private int textPercent;

  @ParameterizedTest
  @CsvSource({
    "1, 10, 20, 4, 6, intset listpack hashtable",
    "2, 900, 0, 1000, 8, intset",
    "3, 600, 1, 1000, 1000, intset listpack",
    "4, 5000, 0, 16, 8, intset hashtable"
  })
  void behavesLikeASet(
      long seed, int members, int textPercent, int maxIntegers, int maxPacked, String encodings) {
    this.members = members;
    this.textPercent = textPercent;
    Set<String> seen =
        run(
            seed,
            limits -> {
              limits.setMaxIntsetEntries = maxIntegers;
              limits.setMaxListpackEntries = maxPacked;
            });
    assertThat(seen).containsExactlyInAnyOrder(encodings.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"'', 100, 10", "m, 100, 10", "m, 200, 50", "m, 200, 4"})
  void picksEveryMemberAboutEquallyOften(String prefix, int size, int count) {
    int picksPerMember = 400;
    random.setSeed(size + count);
    try (TestKeyspace keys = new TestKeyspace()) {
      SetValue set = keys.open("key").asSet();
      IntStream.range(0, size).forEach(i -> set.add(slice(prefix + i)));
      Map<String, Integer> sampled = new HashMap<>();
      Map<String, Integer> drawn = new HashMap<>();
      for (int i = 0; i < picksPerMember * size / count; i++) {
        Set<String> sample = new HashSet<>();
        set.sample(count, random, member -> sample.add(member.toString()));
        assertThat(sample.size()).isEqualTo(count);
        sample.forEach(member -> sampled.merge(member, 1, Integer::sum));
        set.draw(count, random, member -> drawn.merge(member.toString(), 1, Integer::sum));
      }
      for (Map<String, Integer> picks : List.of(sampled, drawn)) {
        assertThat(picks.values())
            .hasSize(size)
            .allMatch(times -> Math.abs(times - picksPerMember) < picksPerMember / 3);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"'', 100", "m, 100", "m, 300", "m, 2000"})
  void whatIsTakenLeavesAndTheRestStays(String prefix, int size) {
    random.setSeed(size);
    try (TestKeyspace keys = new TestKeyspace()) {
      keys.keyspace.limits().setMaxListpackEntries = 300;
      Entry entry = keys.open("key");
      SetValue set = entry.asSet();
      IntStream.range(0, size).forEach(i -> model.add(prefix + i));
      model.forEach(member -> set.add(slice(member)));
      while (model.size() > 1) {
        int count = random.nextInt(1, model.size() / 2 + 1);
        int left = model.size() - count;
        set.take(count, random, member -> assertThat(model.remove(member.toString())).isTrue());
        assertThat(set.size()).isEqualTo(left);
        assertThat(actual(entry)).isEqualTo(expected(entry));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"7, intset", "x, listpack"})
  void tableThatHasShrunkCanBeLaidOutAnew(String member, String encoding) {
    try (TestKeyspace keys = new TestKeyspace()) {
      Entry entry = keys.open("key");
      SetValue set = entry.asSet();
      set.expect(slice(member), 1000);
      set.add(slice(member));
      set.add(slice("-3"));
      entry.setDeadline(5000);
      assertThat(entry.encodingLabel()).isEqualTo("hashtable");
      set.preferPacked();
      set.preferIntegers();
      assertThat(entry.encodingLabel()).isEqualTo(encoding);
      assertThat(actual(entry)).containsExactlyInAnyOrder("-3", member);
      assertThat(entry.deadline()).isEqualTo(5000);
    }
  }

  @Override
  void step(Entry entry, boolean growing) {
    SetValue set = entry.asSet();
    String member = randomMember();
    assertThat(set.contains(slice(member))).isEqualTo(model.contains(member));
    boolean changed;
    if (random.nextInt(5) >= (growing ? 1 : 4)) {
      orderLike(entry);
      changed = model.add(member);
      assertThat(set.add(slice(member))).isEqualTo(changed);
    } else if (random.nextBoolean() || model.isEmpty()) {
      changed = model.remove(member);
      assertThat(set.remove(slice(member))).isEqualTo(changed);
    } else {
      Slice picked = set.randomMember(random);
      assertThat(model.remove(picked.toString())).isTrue();
      changed = set.remove(picked);
    }
    assertChanged(entry, changed);
    assertThat(set.size()).isEqualTo(model.size());
  }

  @Override
  List<String> expected(Entry entry) {
    orderLike(entry);
    return isTable(entry) ? model.stream().sorted().toList() : List.copyOf(model);
  }

  @Override
  List<String> actual(Entry entry) {
    List<String> found = new ArrayList<>();
    entry.asSet().forEach(member -> found.add(member.toString()));
    return isTable(entry) ? found.stream().sorted().toList() : found;
  }

  /** Integers of every width and both signs, and text that only looks like one. */
  private String randomMember() {
    int choice = random.nextInt(members);
    long number = (choice % 2 == 0 ? choice + 1L : -choice) << (choice % 64);
    return (random.nextInt(100) < textPercent ? "0" : "") + number;
  }

  private void orderLike(Entry entry) {
    if (entry.exists() && entry.encodingLabel().equals("intset")) {
      List<String> ascending =
          model.stream().map(Long::valueOf).sorted().map(String::valueOf).toList();
      model.clear();
      model.addAll(ascending);
    }
  }
}
