package dev.redoubt.server.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.BareEngine;
import dev.redoubt.server.BareEngine.Caller;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A reply waits for the commit of just those writes that it tells of. */
class HeldRepliesTest {
  private static final String LOAD =
      "FUNCTION LOAD \"#!lua name=lib\\nredis.register_function('one', function() return 1 end)\"";

  @AutoClose private final BareEngine bare = new BareEngine();
  private final Engine engine = bare.engine();
  private long committed;

  @BeforeEach
  void setGate() {
    engine.run(
        () -> {
          engine.journal().attach(_ -> {}, 0);
          engine.outbox().setGate((offset, _) -> offset <= committed);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "SET k v, GET k",
    "SET k v, SETNX k w",
    "SET k v, LPUSH k a",
    "SET k v, DBSIZE",
    "FLUSHALL, GET k",
    "SET k v, EVAL \"return redis.call([[GET]]\\x2c [[k]])\" 0"
  })
  void aReplyAboutKeysWaits(String write, String request) {
    assertWaits(write, request);
  }

  @ParameterizedTest
  @CsvSource({"FCALL one 0", "FUNCTION LIST", "FUNCTION DUMP", "FUNCTION STATS"})
  void aReplyAboutLibrariesWaits(String request) {
    assertWaits(LOAD, request);
  }

  @Test
  void theErrorThatALibraryExistsWaits() {
    assertWaits(LOAD, LOAD);
  }

  @Test
  void aFunctionDoesNotWaitForTheRestOfTheLog() {
    bare.connect().ask(LOAD);
    commit();
    engine.run(() -> engine.journal().logMessage(Slice.constant("*1\r\n$4\r\nPING\r\n")));
    assertThat(bare.connect().ask("FCALL one 0")).isEqualTo(":1");
  }

  @Test
  void theEndOfAWaitForReplicasAwaitsNoLaterWriteButAMessageBeforeItDoes() {
    Caller plain = bare.connect();
    Caller messaged = bare.connect();
    bare.connect().ask("SET k v");

    engine.run(
        () -> {
          messaged.client.post().status("message");
          for (Caller caller : List.of(plain, messaged)) {
            engine.blocking().suspend(caller.client, 0, _ -> {}, () -> {});
            engine.blocking().unblockWithoutData(caller.client, reply -> reply.integer(2));
          }
        });

    assertThat(plain.heard()).isEqualTo(":2");
    assertThat(messaged.heard()).isEmpty();
    commit();
    assertThat(messaged.heard()).startsWith("+message").endsWith(":2");
  }

  private void assertWaits(String write, String request) {
    Caller caller = bare.connect();
    assertThat(bare.connect().ask(write)).isEmpty();
    assertThat(caller.ask(request)).isEmpty();
    commit();
    assertThat(caller.heard()).isNotEmpty();
  }

  private void commit() {
    engine.run(
        () -> {
          committed = engine.journal().offset();
          engine.outbox().releaseHeld();
        });
  }
}
