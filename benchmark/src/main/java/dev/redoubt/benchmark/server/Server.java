package dev.redoubt.benchmark.server;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.Fields;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A running process that speaks RESP. */
public record Server(Endpoint endpoint, long pid) {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final int MAX_POLLS_FOR_QUIET = 100;
  private static final double QUIET_SECONDS_PER_POLL = 0.002;

  public interface Condition {
    boolean holds() throws IOException;
  }

  public RespClient connect() throws IOException {
    return RespClient.connect(endpoint, PATIENCE);
  }

  /** An error reply throws. */
  public RespValue call(String... words) throws IOException {
    try (RespClient client = connect()) {
      RespValue reply = client.call(words);
      if (reply.isError()) {
        throw new IOException(words[0] + " got the error: " + reply.text());
      }
      return reply;
    }
  }

  /** A field of {@code INFO}; empty if there is none. */
  public String info(String section, String field) throws IOException {
    return field(call("INFO", section), field);
  }

  public static String field(RespValue info, String field) {
    return Fields.ofInfo(info.text()).text(field);
  }

  public CpuTime cpuTime() throws IOException {
    return CpuTime.of(pid);
  }

  /** Gives background work two seconds to end, lest it fall into the next measurement. */
  public void awaitQuiet() throws IOException {
    for (int poll = 0; poll < MAX_POLLS_FOR_QUIET; poll++) {
      CpuTime before = cpuTime();
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      if (cpuTime().since(before).seconds() < QUIET_SECONDS_PER_POLL) {
        return;
      }
    }
  }

  /**
   * A replica of Redoubt's has its code compiled ahead of a promotion. Others have no such field.
   */
  public void awaitWarmUp() throws IOException {
    await("a replica's warm-up", () -> !info("replication", "warm_up").equals("pending"));
    awaitQuiet();
  }

  /** Until {@link #resume}, nothing that it does in the background can take a core. */
  public void suspend() throws IOException {
    Machine.run("sh", "-c", "kill -STOP " + pid);
  }

  public void resume() throws IOException {
    Machine.run("sh", "-c", "kill -CONT " + pid);
  }

  public static void await(String what, Condition condition) throws IOException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IOException("gave up waiting for " + what);
      }
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
  }
}
