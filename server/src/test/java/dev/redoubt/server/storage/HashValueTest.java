package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashValueTest extends CollectionModel {
  private final Map<String, String> model = new LinkedHashMap<>();
  private int fields;

  @ParameterizedTest
  @CsvSource({
    "1, 6, 4, 400, true",
    "2, 12, 12, 280, true",
    "3, 600, 1000, 400, false",
    "4, 3000, 8, 400, true"
  })
  void behavesLikeAMap(long seed, int fields, int maxEntries, int maxValue, boolean outgrows) {
    this.fields = fields;
    Set<String> encodings =
        run(
            seed,
            limits -> {
              limits.hashMaxListpackEntries = maxEntries;
              limits.hashMaxListpackValue = maxValue;
            });
    assertThat(encodings).contains("listpack").hasSize(outgrows ? 2 : 1);
  }

  @Override
  void step(Entry entry, boolean growing) {
    HashValue hash = entry.asHash();
    String field = "f".repeat(random.nextInt(2) * 9) + random.nextInt(fields / 2);
    Slice found = hash.get(slice(field));
    assertThat(found == null ? null : found.toLatin1()).isEqualTo(model.get(field));
    if (random.nextInt(5) < (growing ? 1 : 4)) {
      boolean present = model.remove(field) != null;
      assertThat(hash.remove(slice(field))).isEqualTo(present);
      assertChanged(entry, present);
    } else if (random.nextInt(4) == 0) {
      long number = random.nextLong() >> random.nextInt(64);
      hash.putInteger(slice(field), number);
      model.put(field, Long.toString(number));
      assertChanged(entry, true);
    } else {
      String value = Character.toString('a' + random.nextInt(26)).repeat(random.nextInt(300));
      assertThat(hash.put(slice(field), slice(value))).isEqualTo(model.put(field, value) == null);
      assertChanged(entry, true);
    }
    assertThat(hash.size()).isEqualTo(model.size());
  }

  @Override
  List<String> expected(Entry entry) {
    var pairs = model.entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue());
    return (isTable(entry) ? pairs.sorted() : pairs).toList();
  }

  @Override
  List<String> actual(Entry entry) {
    List<String> pairs = new ArrayList<>();
    long cursor = 0;
    do {
      cursor = entry.asHash().scan(cursor, 7, (field, value) -> pairs.add(field + "=" + value));
    } while (cursor != 0);
    return isTable(entry) ? pairs.stream().sorted().toList() : pairs;
  }
}
