package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static dev.redoubt.server.storage.list.End.HEAD;
import static dev.redoubt.server.storage.list.End.TAIL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListValueTest extends CollectionModel {
  private final List<String> model = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {-2, -1, 2, 3, 5, 16, 100})
  void behavesLikeAList(long pageLimit) {
    assertThat(run(pageLimit, limits -> limits.listMaxListpackSize = pageLimit))
        .containsExactlyInAnyOrder("listpack", "quicklist");
  }

  @Test
  void keepsItsDeadlineWhenItsOnlyElementIsRotated() {
    try (TestKeyspace keys = new TestKeyspace()) {
      Entry entry = keys.open("key");
      entry.asList().push(HEAD, slice("only"));
      entry.setDeadline(5000);
      entry.asList().rotate(TAIL, HEAD);
      assertThat(actual(entry)).containsExactly("only");
      assertThat(entry.deadline()).isEqualTo(5000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void longQueueWastesLittleMemory(boolean atHead) {
    int elements = 20_000;
    String element = "e".repeat(30);
    try (TestKeyspace keys = new TestKeyspace()) {
      long before = keys.keyspace.usedBytes();
      ListValue list = keys.open("key").asList();
      for (int i = 0; i < elements; i++) {
        list.push(atHead ? HEAD : TAIL, slice(element));
      }
      assertThat(keys.keyspace.usedBytes() - before).isLessThan(elements * 38L);
    }
  }

  @Test
  void indexesStayRightAmongChangesToTwoListsOfManyPages() {
    Random choices = new Random(1);
    List<List<String>> models = List.of(new ArrayList<>(), new ArrayList<>());
    try (TestKeyspace keys = new TestKeyspace()) {
      keys.keyspace.limits().listMaxListpackSize = 4;
      for (int step = 0; step < 3000; step++) {
        int which = choices.nextInt(10) == 0 ? 1 : 0;
        List<String> expected = models.get(which);
        ListValue list = keys.open("list" + which).asList();
        End end = choices.nextBoolean() ? HEAD : TAIL;
        List<String> fromEnd = end == HEAD ? expected : expected.reversed();
        if (expected.size() < 500) {
          for (int i = 0; i < 100; i++) {
            list.push(end, slice(step + "-" + i));
            fromEnd.addFirst(step + "-" + i);
          }
        } else if (choices.nextBoolean()) {
          list.drop(end, 1);
          fromEnd.removeFirst();
        } else {
          String gone = expected.remove(choices.nextInt(expected.size()));
          list.remove(slice(gone), end, 1);
        }
        assertIndexes(list, expected, choices);
        keys.keyspace.closeEntries();
        assertIndexes(keys.open("list0").asList(), models.getFirst(), choices);
        keys.keyspace.closeEntries();
      }
    }
  }

  private static void assertIndexes(ListValue list, List<String> expected, Random choices) {
    for (int read = 0; read < 6 && !expected.isEmpty(); read++) {
      int index = choices.nextInt(expected.size());
      assertThat(list.cursor(index, TAIL).next().toLatin1()).isEqualTo(expected.get(index));
    }
  }

  @Override
  void step(Entry entry, boolean growing) {
    ListValue list = entry.asList();
    End end = randomEnd();
    String element = randomElement();
    if (model.isEmpty() || random.nextInt(10) < (growing ? 6 : 1)) {
      list.push(end, slice(element));
      from(end).addFirst(element);
      assertChanged(entry, true);
    } else {
      read(list, end);
      assertChanged(entry, false);
      change(entry, end, element);
    }
    assertThat(list.size()).isEqualTo(model.size());
  }

  private void read(ListValue list, End end) {
    assertThat(list.peek(end).toLatin1()).isEqualTo(from(end).getFirst());
    int index = random.nextInt(model.size());
    ListCursor cursor = list.cursor(index, end);
    for (int i = 0; i < 8 && index >= 0 && index < model.size(); i++) {
      assertThat(cursor.next().toLatin1()).isEqualTo(model.get(index));
      index += end == TAIL ? 1 : -1;
    }
  }

  private void change(Entry entry, End end, String element) {
    ListValue list = entry.asList();
    int index = random.nextInt(model.size());
    int count = 1 + random.nextInt(Math.min(model.size(), random.nextInt(10) == 0 ? 30 : 2));
    switch (random.nextInt(8)) {
      case 0 -> {
        list.drop(end, count);
        from(end).subList(0, count).clear();
      }
      case 1 -> {
        int kept = model.size() - count;
        int first = random.nextInt(count + 1);
        list.trim(first, kept);
        model.subList(first + kept, model.size()).clear();
        model.subList(0, first).clear();
      }
      case 2 -> {
        End to = randomEnd();
        list.rotate(end, to);
        from(to).addFirst(from(end).removeFirst());
      }
      case 3 -> {
        list.set(index, slice(element));
        model.set(index, element);
      }
      case 4 -> {
        int removed = 0;
        while (removed < count && from(end).remove(element)) {
          removed++;
        }
        assertThat(list.remove(slice(element), end, count)).isEqualTo(removed);
        assertChanged(entry, removed > 0);
        return;
      }
      default -> {
        String pivot = model.get(index);
        assertThat(list.insert(slice(pivot), end, slice(element))).isTrue();
        model.add(model.indexOf(pivot) + (end == HEAD ? 0 : 1), element);
      }
    }
    assertChanged(entry, true);
  }

  @Override
  List<String> expected(Entry entry) {
    return model;
  }

  @Override
  List<String> actual(Entry entry) {
    List<String> elements = new ArrayList<>();
    entry.asList().forEach(element -> elements.add(element.toLatin1()));
    return elements;
  }

  private List<String> from(End end) {
    return end == HEAD ? model : model.reversed();
  }

  private End randomEnd() {
    return random.nextBoolean() ? HEAD : TAIL;
  }

  /** Many repeats, lengths on both sides of a blob's short form, and a few larger than a page. */
  private String randomElement() {
    int choice = random.nextInt(100);
    return choice < 40
        ? Integer.toString(choice * choice * choice - 100)
        : "e".repeat(choice < 80 ? choice - 40 : choice < 99 ? choice + 165 : 9000);
  }
}
