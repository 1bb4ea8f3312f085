package dev.redoubt.cli.ops.failover;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redoubt.cli.connect.ToolException;
import dev.redoubt.cli.ops.group.Answer;
import dev.redoubt.cli.ops.group.Group;
import dev.redoubt.cli.ops.group.Member.Node;
import dev.redoubt.cli.ops.group.Peer;
import dev.redoubt.protocol.resp.RespValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Times a failover's pause as a client feels it: from the last write that the old primary answers
 * to the first that the new one does. The write deletes a key that does not exist, so it waits like
 * any other and changes nothing. Each node has a thread, as a paused one does not answer.
 */
final class PauseProbe implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(2);

  /** A thread's first writes are slow, which would count as part of the pause. */
  private static final Duration WARM_UP = Duration.ofMillis(50);

  private final String key = "redoubt-failover-probe:" + UUID.randomUUID();
  private final Map<String, Writer> byNodeId = new HashMap<>();
  private final Group group;
  private volatile boolean closed;

  /** Starts to write to those of the nodes that can be reached. */
  PauseProbe(Group group, List<Node> nodes) throws InterruptedException {
    this.group = group;
    Answer.fromEach(nodes, Writer::new)
        .forEach(
            (node, answer) -> {
              if (answer instanceof Answer.Given<Writer>(Writer writer)) {
                byNodeId.put(node.id(), writer);
                Thread.ofPlatform().daemon().start(writer);
              }
            });
    Thread.sleep(WARM_UP);
  }

  /** Whether a node is being written to, and has accepted no write yet. */
  boolean awaits(String nodeId) {
    Writer writer = byNodeId.get(nodeId);
    return writer != null && !writer.hasSucceeded && !writer.hasGivenUp;
  }

  /** Empty unless both nodes have accepted writes, one after the other. */
  OptionalLong millisBetween(String oldId, String newId) {
    Writer old = byNodeId.get(oldId);
    Writer next = byNodeId.get(newId);
    if (old == null || next == null || !old.hasSucceeded || !next.hasSucceeded) {
      return OptionalLong.empty();
    }
    long nanos = next.firstNanos - old.lastNanos;
    return nanos > 0 ? OptionalLong.of(NANOSECONDS.toMillis(nanos)) : OptionalLong.empty();
  }

  @Override
  public void close() {
    closed = true;
  }

  private final class Writer implements Runnable {
    private final Node node;
    private Peer peer;
    volatile long firstNanos;
    volatile long lastNanos;
    volatile boolean hasSucceeded;
    volatile boolean hasGivenUp;

    Writer(Node node) {
      this.node = node;
      peer = group.open(node);
      write();
    }

    @Override
    public void run() {
      try {
        while (!closed && !hasGivenUp) {
          LockSupport.parkNanos(INTERVAL.toNanos());
          writeOrReconnect();
        }
      } catch (ToolException _) {
        hasGivenUp = true;
      } finally {
        peer.close();
      }
    }

    /** A node closes its clients as it changes its role. */
    private void writeOrReconnect() {
      try {
        write();
      } catch (ToolException _) {
        peer.close();
        peer = group.open(node);
      }
    }

    private void write() {
      // This thread may get to see a reply only after the successor has given its first.
      long sent = System.nanoTime();
      RespValue reply = peer.attempt("DEL", key);
      long now = System.nanoTime();
      if (reply.isError()) {
        hasGivenUp = !reply.text().matches("(?s)(READONLY|MASTERDOWN|NOREPLICAS|LOADING) .*");
      } else {
        firstNanos = hasSucceeded ? firstNanos : now;
        lastNanos = sent;
        hasSucceeded = true;
      }
    }
  }
}
