package dev.redoubt.server.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.BareEngine;
import dev.redoubt.server.BareEngine.Caller;
import dev.redoubt.server.storage.Compaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reply that reads a long string where it is stored shows it as it was when the command ran. */
class LentStringTest {
  private static final int PART_BYTES = 60_000;
  private static final int PARTS = 10;
  private static final int BYTES = PARTS * PART_BYTES;
  private static final String LETTERS =
      new String(new Random(0).ints(2 * PART_BYTES, 'a', 'z').toArray(), 0, 2 * PART_BYTES);

  @AutoClose private final BareEngine bare = new BareEngine();
  private final Engine engine = bare.engine();
  private final Caller writer = bare.connect();
  private final Random random = new Random(1);
  private boolean holds;
  private long emptyBytes;
  private String value;

  @BeforeEach
  void fill() {
    engine.run(
        () -> {
          engine.journal().attach(_ -> {}, 0);
          engine.outbox().setGate((_, _) -> !holds);
        });
    emptyBytes = usedBytes();
    value = fill("k");
    fill("other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DEL k",
        "GETDEL k",
        "FLUSHALL",
        "SET k short",
        "SET k short GET",
        "GETEX k EX 1000",
        "COPY other k REPLACE",
        "RENAME k other",
        "RENAME other k",
        "MOVE k 1",
        "SETRANGE k 300000 changed",
        "SETRANGE k 900000 longer",
        "APPEND k more",
        "SETBIT k 0 1",
        "BITFIELD k SET u8 0 0 SET u8 8 0",
        "BITOP NOT k k",
        "BITOP XOR k k other",
        "BITOP NOT k other",
        "EXPIRE k 1000",
        "PEXPIREAT k 1"
      })
  void aHeldReplyOutlivesAWriteThatActsAsIfThereWereNone(String write) {
    writer.ask(write);
    String expected = writer.ask("GET k") + writer.ask("GET other");
    writer.ask("FLUSHALL");
    random.setSeed(1);
    fill("k");
    fill("other");

    Caller first = hold("ECHO a\r\nGET k\r\nECHO b\r\nGET k");
    Caller second = hold("GET k");
    writer.ask(write);
    reclaim();
    for (int i = 0; i < 4; i++) {
      fill("reusing" + i);
    }
    release();

    assertThat(first.heard()).isEqualTo("$1\r\na\r\n" + bulk() + "\r\n$1\r\nb\r\n" + bulk());
    assertThat(second.heard()).isEqualTo(bulk());
    writer.heard();
    assertThat(writer.ask("GET k") + writer.ask("GET other")).isEqualTo(expected);
    assertAllComesBack();
  }

  @Test
  void aDeletedStringIsItsReadersMemoryAndNoLongerData() {
    hold("GET k");
    long before = usedBytes();
    long allocated = engine.allocator().usedBytes();

    writer.ask("DEL k");

    assertThat(usedBytes()).isLessThan(before - BYTES);
    assertThat(engine.allocator().usedBytes()).isGreaterThan(allocated - BYTES);
    assertThat(engine.call(engine.clientMemory()::totalBytes)).isGreaterThan(BYTES);
    engine.run(() -> engine.outbox().setGate(null));
    assertThat(engine.call(engine.clientMemory()::totalBytes)).isLessThan(BYTES);
    assertAllComesBack();
  }

  @Test
  void compactionLeavesALentBlockWhereItIs() {
    int keys = 200;
    int bytes = 20_000;
    for (int i = 0; i < keys; i++) {
      writer.ask("SET k" + i + " " + value.substring(i, i + bytes));
    }
    Map<Integer, Caller> readers = new HashMap<>();
    IntStream.range(0, keys).filter(i -> i % 4 > 0).forEach(i -> writer.ask("DEL k" + i));
    IntStream.range(0, keys)
        .filter(i -> i % 20 == 0)
        .forEach(i -> readers.put(i, hold("GET k" + i)));

    var pass = engine.call(() -> new Compaction(engine.keyspace(), engine.allocator()));
    while (!engine.call(pass::advance)) {}
    for (int i = 0; i < keys; i++) {
      writer.ask("SET reusing" + i + " " + "-".repeat(bytes));
    }
    release();

    assertThat(pass.movedBlocks()).isPositive();
    readers.forEach(
        (i, reader) -> assertThat(reader.heard()).endsWith(value.substring(i, i + bytes)));
    assertAllComesBack();
  }

  @Test
  void aStringThatIsNeverSentIsGivenBack() {
    assertThat(bare.connect().ask("CLIENT REPLY SKIP\r\nGET k\r\nPING")).isEqualTo("+PONG");
    writer.ask("CONFIG SET maxmemory-clients 200kb");
    assertThat(bare.connect().ask("GET k")).isEmpty();
    assertThat(engine.stats().evictedClients).isOne();
    assertAllComesBack();
  }

  @Test
  void transactionsAndScriptsGetTheBytesToo() {
    assertThat(writer.ask("MULTI\r\nGET k\r\nDEL other\r\nEXEC")).endsWith(bulk() + "\r\n:1");
    assertThat(writer.ask("EVAL \"return redis.call('get', 'k')\" 0")).isEqualTo(bulk());
  }

  @Test
  void aReplyMayHaveManyStringsEachAsItWasAtTheTime() {
    String other = writer.ask("GET other");
    Caller caller =
        hold(
            """
            MULTI
            MGET k missing other
            GETRANGE k 1 -2
            GETDEL k
            GETSET other x
            EXEC\
            """);
    fill("reusing");
    release();

    String range = "$" + (BYTES - 2) + "\r\n" + value.substring(1, BYTES - 1);
    assertThat(caller.heard())
        .endsWith(String.join("\r\n", "*4", "*3", bulk(), "$-1", other, range, bulk(), other));
    assertAllComesBack();
  }

  @Test
  void aCommandThatFailsTakesOnlyItsOwnStringBack() {
    assertThat(writer.ask("MULTI\r\nGET k\r\nGETEX k EX 0\r\nEXEC"))
        .endsWith(bulk() + "\r\n-ERR invalid expire time in 'getex' command");
    assertAllComesBack();
  }

  @ParameterizedTest
  @ValueSource(strings = {"GETEX k EX 0", "CLIENT REPLY SKIP\r\nGET k"})
  void aStringThatIsTakenBackLeavesNoCopyWhenItIsWritten(String discarded) {
    long before = engine.allocator().usedBytes();
    List<Long> used = new ArrayList<>();
    engine.run(() -> engine.observers().keep(_ -> used.add(engine.allocator().usedBytes()), true));

    writer.ask((discarded + "\r\nSETRANGE k 0 x\r\n").repeat(5) + "PING");

    assertThat(used).containsOnly(before);
  }

  @Test
  void lentStringsCountTowardsTheLimitOnReplies() {
    writer.ask("CONFIG SET client-output-buffer-limit \"normal 1mb 0 0\"");
    assertThat(bare.connect().ask("MGET k k")).isEmpty();
    assertThat(bare.connect().ask("MULTI\r\nGET k\r\nGETDEL k\r\nEXEC")).isEmpty();
    assertThat(engine.stats().outputLimitDisconnections).isEqualTo(2);
    assertAllComesBack();
  }

  private String fill(String key) {
    var whole = new StringBuilder();
    for (int i = 0; i < PARTS; i++) {
      int from = random.nextInt(PART_BYTES);
      String part = LETTERS.substring(from, from + PART_BYTES);
      whole.append(part);
      writer.ask("APPEND " + key + " " + part);
    }
    return whole.toString();
  }

  private String bulk() {
    return "$" + BYTES + "\r\n" + value;
  }

  private Caller hold(String requests) {
    holds = true;
    Caller caller = bare.connect();
    assertThat(caller.ask(requests)).isEmpty();
    return caller;
  }

  private void release() {
    holds = false;
    engine.run(engine.outbox()::releaseHeld);
  }

  private void reclaim() {
    while (engine.call(engine.keyspace()::reclaimSome)) {}
  }

  private long usedBytes() {
    return engine.call(engine.keyspace()::usedBytes);
  }

  private void assertAllComesBack() {
    bare.connect().ask("FLUSHALL");
    reclaim();
    assertThat(engine.allocator().usedBytes()).isEqualTo(emptyBytes);
  }
}
