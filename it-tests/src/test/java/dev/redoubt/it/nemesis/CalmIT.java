package dev.redoubt.it.nemesis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The nemesis's opposite: a machine with no core to spare, and no fault. Nothing may happen. */
@EnabledIfSystemProperty(named = "calm.seconds", matches = "\\d+")
final class CalmIT {
  private static final int WRITERS = 4;
  private static final int PIPELINE_DEPTH = 16;
  private static final int KEYS = 100_000;

  @RegisterExtension final Processes processes = new Processes();
  private long deadline;

  @Test
  void saturatedCoresCauseNoFailoverAndRemoveNoReplica() throws Exception {
    Group group = processes.layout().defaultTimeouts().start();
    Server primary = group.primary();
    long epoch = group.epoch();
    List<String> removalsAtStart = group.removals();
    deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.getLong("calm.seconds"));

    List<Callable<Long>> load = new ArrayList<>();
    load.addAll(Collections.nCopies(WRITERS, () -> write(primary)));
    load.addAll(Collections.nCopies(Runtime.getRuntime().availableProcessors(), this::spin));
    long writes = 0;
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Long> done : threads.invokeAll(load)) {
        writes += done.get();
      }
    }

    System.out.println(writes + " writes");
    assertThat(group.epoch()).as("the epoch").isEqualTo(epoch);
    assertThat(group.removals()).isEqualTo(removalsAtStart);
  }

  private long write(Server primary) throws IOException {
    long writes = 0;
    try (RespClient client = primary.connect()) {
      for (; System.nanoTime() < deadline; writes += PIPELINE_DEPTH) {
        for (int i = 0; i < PIPELINE_DEPTH; i++) {
          client.send("SET", "key:" + ThreadLocalRandom.current().nextInt(KEYS), "value:" + writes);
        }
        for (int i = 0; i < PIPELINE_DEPTH; i++) {
          assertThat(client.receive().text()).isEqualTo("OK");
        }
      }
    }
    return writes;
  }

  private long spin() {
    while (System.nanoTime() < deadline) {
      Thread.onSpinWait();
    }
    return 0;
  }
}
