package dev.redoubt.server.persistence;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.ListValue;
import dev.redoubt.server.storage.Loan;
import dev.redoubt.server.storage.StringValue;
import dev.redoubt.server.storage.TestKeyspace;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import dev.redoubt.server.storage.stream.Trim;
import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values count as large early here, so that writes keep meeting ones that are half saved. */
class LargeValueSnapshotTest {
  private static final int ELEMENTS = 1500;
  private static final List<ValueType> TYPES =
      List.of(
          ValueType.STRING,
          ValueType.LIST,
          ValueType.SET,
          ValueType.HASH,
          ValueType.ZSET,
          ValueType.STREAM);

  private final TestKeyspace source = new TestKeyspace();
  private final Keyspace keyspace = source.keyspace;
  private Random random = new Random(0);

  @TempDir Path folder;

  @AfterEach
  void checkForLeaks() {
    source.close();
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void loadsTheMomentOfTheSnapshot(long seed) {
    random = new Random(seed);
    keyspace.limits().wholeSaveBytes = 2048;
    keyspace.limits().longStringBytes = 1024;
    keyspace.limits().listMaxListpackSize = 16;
    keyspace.limits().streamNodeMaxEntries = 8;
    for (ValueType type : TYPES) {
      for (int i = 0; i < 4 * ELEMENTS; i++) {
        grow(openAny(type), type);
        keyspace.closeEntries();
      }
    }
    Map<String, String> expected = RdbTest.contents(keyspace);
    RdbDialect dialect = seed % 2 == 0 ? RdbDialect.REDIS : RdbDialect.VALKEY;

    String file = RdbTest.save(keyspace, options(dialect), 64, this::writeAtRandom);

    assertThat(RdbTest.contents(keyspace)).isNotEqualTo(expected);
    assertThat(RdbTest.load(file)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aStringMayBeOnLoanWhileItIsSaved(long seed) {
    random = new Random(seed);
    keyspace.limits().wholeSaveBytes = 2048;
    Database database = keyspace.databases().getFirst();
    database.open(slice("k")).setString(slice("a".repeat(40_000)), Entry.NEVER);
    Map<String, String> expected = RdbTest.contents(keyspace);
    Deque<Map.Entry<Loan, String>> loans = new ArrayDeque<>();
    Runnable giveOneBack =
        () -> {
          var oldest = loans.remove();
          assertThat(oldest.getKey().bytes().toLatin1()).isEqualTo(oldest.getValue());
          oldest.getKey().giveBack();
          keyspace.settleLoans();
        };
    Runnable lendAndWrite =
        () -> {
          Entry entry = database.open(slice("k"));
          Loan loan = entry.asString().lend(0, entry.asString().length());
          loans.add(Map.entry(loan, loan.bytes().toLatin1()));
          switch (random.nextInt(60)) {
            case 0 -> entry.setString(slice("b".repeat(40_000)), Entry.NEVER);
            case 1 -> entry.setDeadline(entry.deadline() == Entry.NEVER ? 1L << 50 : Entry.NEVER);
            default -> entry.asString().write(random.nextInt(41_000), slice("changed"));
          }
          keyspace.closeEntries();
          while (loans.size() > random.nextInt(4)) {
            giveOneBack.run();
          }
        };

    String file = RdbTest.save(keyspace, options(RdbDialect.REDIS), 64, lendAndWrite);

    while (!loans.isEmpty()) {
      giveOneBack.run();
    }
    assertThat(RdbTest.contents(keyspace)).isNotEqualTo(expected);
    assertThat(RdbTest.load(file)).isEqualTo(expected);
  }

  @Test
  void aWriteSavesLittleOfALargeSortedSet() {
    for (int i = 0; i < 50_000; i++) {
      source.open("scores").asSortedSet().put(slice("member" + i), i);
    }
    RdbStream stream = new RdbStream(keyspace, options(RdbDialect.REDIS), Map.of(), () -> {}, 64);

    source.open("scores").asSortedSet().put(slice("member7"), -1);
    source.open("scores").delete();

    assertThat(drain(stream)).isLessThan(2000);
    long rest = 0;
    while (!stream.isExhausted()) {
      stream.advance();
      rest += drain(stream);
    }
    assertThat(rest).isGreaterThan(900_000);
  }

  @Test
  void compressesLongStringsOfEveryLength() {
    for (int length = 100; length < 300_000; length += 1 + length / 2) {
      source.open("text" + length).setString(slice("words ".repeat(length / 6)), Entry.NEVER);
    }
    Map<String, String> expected = RdbTest.contents(keyspace);

    String file = RdbTest.save(keyspace, options(RdbDialect.REDIS), 4096, () -> {});

    assertThat(file.length()).isLessThan(30_000);
    assertThat(RdbTest.load(file)).isEqualTo(expected);
  }

  private RdbStream.Options options(RdbDialect dialect) {
    return new RdbStream.Options(dialect, true, true, folder);
  }

  private static long drain(RdbStream stream) {
    long count = 0;
    for (ByteBuf bytes = stream.poll(); bytes != null; bytes = stream.poll()) {
      count += bytes.readableBytes();
      bytes.release();
    }
    return count;
  }

  private Entry openAny(ValueType type) {
    Database database = keyspace.databases().get(random.nextInt(2));
    return database.open(slice(type + "" + random.nextInt(2)));
  }

  private void writeAtRandom() {
    ValueType type = TYPES.get(random.nextInt(TYPES.size()));
    Entry entry = openAny(type);
    int choice = random.nextInt(4000);
    if (choice < 1800 || !entry.exists()) {
      grow(entry, type);
    } else if (choice < 3900) {
      shrink(entry, random.nextInt(100) == 0 ? 1 + random.nextInt(ELEMENTS) : 1);
    } else if (choice < 3990) {
      entry.setDeadline(random.nextBoolean() ? Entry.NEVER : 1L << 44);
    } else if (choice < 3994) {
      Entry draft = keyspace.databases().getFirst().draft();
      draft.moveFrom(entry);
      openAny(type).moveFrom(draft);
    } else if (choice < 3996) {
      entry.delete();
    } else if (choice < 3999) {
      disturb(entry);
    } else {
      keyspace.databases().get(random.nextInt(2)).flush();
    }
    source.open("compacts now and then");
    keyspace.reclaimSome();
  }

  private void grow(Entry entry, ValueType type) {
    switch (type) {
      case STRING -> {
        StringValue string = entry.asString();
        string.write(random.nextInt(3) == 0 ? string.length() : random.nextInt(9000), word());
      }
      case LIST -> entry.asList().push(end(), word());
      case SET -> entry.asSet().add(word());
      case ZSET -> entry.asSortedSet().put(word(), random.nextInt(500) / 4.0);
      case HASH -> {
        boolean timed = entry.database() == 1 || keyspace.isSnapshotRunning();
        long deadline = timed && random.nextBoolean() ? random.nextLong(1, 1L << 44) : Entry.NEVER;
        entry.asHash().put(word(), word(), deadline);
      }
      default -> StreamSamples.grow(entry.asStream(), word(), random);
    }
  }

  private void shrink(Entry entry, int count) {
    switch (entry.type()) {
      case STRING -> entry.asString().write(random.nextInt(entry.asString().length()), word());
      case LIST -> {
        ListValue list = entry.asList();
        if (random.nextInt(4) == 0) {
          list.rotate(end(), end());
        } else {
          list.drop(end(), Math.min(count, list.size()));
        }
      }
      case SET -> entry.asSet().remove(word());
      case ZSET -> {
        int from = random.nextInt(entry.asSortedSet().size());
        entry.asSortedSet().removeRange(from, Math.min(from + count, entry.asSortedSet().size()));
      }
      case HASH -> {
        Slice field = word();
        if (random.nextBoolean()) {
          entry.asHash().remove(field);
        } else if (entry.asHash().deadline(field) != HashValue.NO_FIELD) {
          entry.asHash().setDeadline(field, random.nextLong(1, 1L << 44));
        }
      }
      default -> {
        StreamValue stream = entry.asStream();
        long kept = Math.max(0, stream.length() - count);
        stream.trim(
            new Trim(kept, null, random.nextBoolean(), 0, References.KEEPREF), (_, _) -> {});
      }
    }
  }

  /** Writes in a way that gives no warning of the piece. */
  private void disturb(Entry entry) {
    switch (entry.type()) {
      case STRING -> entry.setString(word(), Entry.SAME_DEADLINE);
      case LIST -> entry.asList().set(random.nextLong(entry.asList().size()), word());
      case STREAM -> {
        StreamValue stream = entry.asStream();
        StreamId from = new StreamId(random.nextLong(stream.lastId().millis()), 0);
        RangeCursor range = stream.forwards(from, StreamId.MAX);
        if (range.next()) {
          stream.delete(range.entry().id());
        }
      }
      default -> entry.setDeadline(1L << 43);
    }
  }

  private End end() {
    return random.nextBoolean() ? End.HEAD : End.TAIL;
  }

  private Slice word() {
    int number = random.nextInt(2 * ELEMENTS);
    return slice("w" + number + "-".repeat(number % 50 == 0 ? 200 : 0));
  }
}
