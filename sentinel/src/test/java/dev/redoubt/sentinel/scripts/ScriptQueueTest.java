package dev.redoubt.sentinel.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redoubt.sentinel.scripts.ScriptQueue.Pending;
import dev.redoubt.sentinel.scripts.ScriptQueue.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ScriptQueueTest {
  private static final Duration LONG = Duration.ofSeconds(90);

  private final List<String> events = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  @AutoClose ScriptQueue queue;

  @Test
  void argumentsStayText() throws IOException {
    open(LONG, LONG);
    String argument = "a b; touch made $(touch made) *";
    queue.add(List.of(script("printf '%s\\n' \"$#\" \"$1\" >> calls"), argument));
    awaitThat(() -> queue.pending().isEmpty());
    assertThat(calls()).containsExactly("1", argument);
    assertThat(folder.resolve("made")).doesNotExist();
    assertThat(events).isEmpty();
  }

  @Test
  void statusOneIsTriedTenTimesAndStatusTwoOnce() throws IOException {
    open(LONG, Duration.ofMillis(1));
    String script = script("echo $1 >> calls; exit $1");
    queue.add(List.of(script, "1"));
    queue.add(List.of(script, "2"));
    awaitThat(() -> queue.pending().isEmpty());
    assertThat(calls()).containsOnlyOnce("2").hasSize(ScriptQueue.MAX_TRIES + 1);
    assertThat(events)
        .containsExactlyInAnyOrder(
            "-script-error " + script + " 0 1", "-script-error " + script + " 0 2");
  }

  @Test
  void aScriptThatRunsTooLongIsKilledAndWaitsForAnotherTry() throws IOException {
    open(Duration.ofMillis(100), LONG);
    String script = script("exec sleep 80");
    queue.add(List.of(script));
    awaitThat(() -> !events.isEmpty() && !queue.pending().getFirst().isRunning());
    assertThat(queue.pending().getFirst().tries()).isOne();
    assertThat(events).singleElement().asString().startsWith("-script-timeout " + script + " ");
  }

  @Test
  void aFullQueueDropsItsOldestWaitingScript() throws IOException {
    open(LONG, LONG);
    String script = script("exec sleep 80");
    int count = 0;
    try {
      while (count < ScriptQueue.MAX_RUNNING) {
        queue.add(List.of(script, String.valueOf(count++)));
      }
      awaitThat(() -> queue.pending().stream().allMatch(Pending::isRunning));
      while (count <= ScriptQueue.MAX_QUEUED) {
        queue.add(List.of(script, String.valueOf(count++)));
      }
      assertThat(queue.pending()).filteredOn(Pending::isRunning).hasSize(ScriptQueue.MAX_RUNNING);
      assertThat(queue.pending())
          .hasSize(ScriptQueue.MAX_QUEUED)
          .extracting(pending -> pending.command().getLast())
          .doesNotContain(String.valueOf(ScriptQueue.MAX_RUNNING));
    } finally {
      List<Pending> running = queue.pending().stream().filter(Pending::isRunning).toList();
      queue.close();
      running.forEach(one -> ProcessHandle.of(one.pid()).ifPresent(ProcessHandle::destroy));
    }
  }

  private void open(Duration longestRun, Duration firstRetry) {
    queue =
        new ScriptQueue(
            folder,
            new Timing(longestRun, firstRetry),
            (event, payload) -> events.add(event + " " + payload));
  }

  private String script(String body) throws IOException {
    Path file = Files.writeString(folder.resolve("script"), "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    return file.toString();
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(folder.resolve("calls"));
  }

  private static void awaitThat(Callable<Boolean> condition) {
    await().atMost(LONG).until(condition);
  }
}
