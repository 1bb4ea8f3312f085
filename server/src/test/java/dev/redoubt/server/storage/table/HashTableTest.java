package dev.redoubt.server.storage.table;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.GuardedAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashTableTest {
  private final GuardedAllocator allocator = new GuardedAllocator();
  private final HashTable tables = new HashTable(allocator);
  private final long table = allocator.allocate(HashTable.HEADER_BYTES);
  private final Map<String, Long> model = new HashMap<>();

  @BeforeEach
  void create() {
    tables.create(table);
  }

  @AfterEach
  void allMemoryComesBack() {
    release(table);
    assertThat(allocator.usedBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void behavesAsAMapWhileItGrowsAndShrinks(long seed) {
    Random random = new Random(seed);
    for (int insertPercent : new int[] {90, 2, 50, 0}) {
      for (int step = 0; step < 60_000; step++) {
        String key = "k" + random.nextInt(12_000);
        assertThat(HashTable.find(table, slice(key))).isEqualTo(model.getOrDefault(key, 0L));
        if (random.nextInt(100) < insertPercent) {
          put(key);
        } else {
          remove(key);
        }
      }
      assertThat(HashTable.size(table)).isEqualTo(model.size());
      assertThat(keysOf(table)).hasSize(model.size()).allMatch(model::containsKey);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aScanSeesEveryKeyThatStaysThroughResizing(long seed) {
    Random random = new Random(seed);
    Set<String> unseen = new HashSet<>();
    for (int i = 0; i < 300; i++) {
      put("stays" + i);
      unseen.add("stays" + i);
    }
    for (long cursor = 0; cursor < HashTable.END; ) {
      long count = 1L + random.nextInt(model.size() / 20);
      cursor = HashTable.scan(table, cursor, HashTable.END, count, r -> unseen.remove(keyOf(r)));
      boolean grow = random.nextBoolean();
      for (int i = 0; i < 5000; i++) {
        if (grow) {
          put("passes" + i);
        } else {
          remove("passes" + i);
        }
      }
    }
    assertThat(unseen).isEmpty();
  }

  @Test
  void givesMemoryBackAsItEmpties() {
    long empty = allocator.usedBytes();
    for (int i = 0; i < 50_000; i++) {
      put("k" + i);
    }
    keysOf(table).forEach(this::remove);
    assertThat(allocator.usedBytes()).isEqualTo(empty);
  }

  @Test
  void randomPicksReachEveryRecord() {
    for (int i = 0; i < 2000; i++) {
      put("k" + i);
    }
    Random random = new Random(1);
    Set<Long> picked = new HashSet<>();
    for (int i = 0; i < 200_000; i++) {
      picked.add(HashTable.random(table, random));
    }
    assertThat(picked).isEqualTo(new HashSet<>(model.values()));
  }

  @Test
  void aDuplicateSharesNothing() {
    for (int i = 0; i < 5000; i++) {
      put("k" + i);
    }
    List<String> keys = keysOf(table);
    long copy = allocator.duplicate(table, HashTable.HEADER_BYTES);
    tables.duplicate(copy, record -> allocator.duplicate(record, Blob.end(record) - record));
    keys.forEach(this::remove);
    assertThat(keysOf(copy)).isEqualTo(keys);
    release(copy);
  }

  @Test
  void aBatchForgetsWhatAFailedCommandLeftInIt() {
    long abandoned = allocator.allocate(HashTable.HEADER_BYTES);
    tables.create(abandoned);
    BatchInsert batch = new BatchInsert(tables);
    long stray = recordOf("stray");
    batch.into(abandoned).add(slice("stray").hash(), stray);

    batch.into(table);
    List<String> keys = IntStream.range(0, 100).mapToObj(i -> "k" + i).toList();
    keys.forEach(key -> batch.add(slice(key).hash(), recordOf(key)));
    batch.flush();

    assertThat(keysOf(table)).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(keysOf(abandoned)).isEmpty();
    free(stray);
    release(abandoned);
  }

  private long recordOf(String key) {
    Slice bytes = slice(key);
    long record = allocator.allocate(Blob.size(bytes.length()));
    Blob.write(record, bytes);
    return record;
  }

  private void put(String key) {
    Slice bytes = slice(key);
    long record = recordOf(key);
    Long old = model.put(key, record);
    if (old == null) {
      tables.insert(table, bytes.hash(), record);
    } else {
      free(old);
      HashTable.replace(table, bytes.hash(), old, record);
    }
  }

  private void remove(String key) {
    Long record = model.remove(key);
    if (record != null) {
      free(record);
      tables.remove(table, slice(key).hash(), record);
    }
  }

  private void release(long header) {
    while (!tables.releaseSome(header, this::free)) {}
    allocator.free(header, HashTable.HEADER_BYTES);
  }

  private void free(long record) {
    allocator.free(record, Blob.end(record) - record);
  }

  private static List<String> keysOf(long header) {
    List<String> keys = new ArrayList<>();
    HashTable.forEach(header, record -> keys.add(keyOf(record)));
    return keys;
  }

  private static String keyOf(long record) {
    return Blob.read(record, new Slice()).toLatin1();
  }
}
