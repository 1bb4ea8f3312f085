package dev.redoubt.server.replication;

import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Engine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The clients that are in {@code WAIT}. */
final class Waits {
  static final long NO_DEADLINE = Long.MAX_VALUE;

  static final String DEMOTED =
      "UNBLOCKED force unblock from blocking operation, instance state changed"
          + " (master -> replica?)";

  private record Wait(Client client, long offset, long replicas, long deadlineMillis) {}

  private final Engine engine;
  private final Map<Client, Wait> waits = new LinkedHashMap<>();
  private final AtomicBoolean worthALook = new AtomicBoolean();
  private volatile boolean anyoneWaits;
  private boolean hasNewcomers;
  private long firstDeadlineMillis = NO_DEADLINE;

  Waits(Engine engine) {
    this.engine = engine;
  }

  /** Suspends a client until enough replicas hold the log up to {@code offset}. */
  void add(Client client, long offset, long replicas, long deadlineMillis) {
    waits.put(client, new Wait(client, offset, replicas, deadlineMillis));
    client.suspend(() -> waits.remove(client));
    hasNewcomers = true;
    anyoneWaits = true;
    noteAcknowledgement();
  }

  /** Any thread may call it. */
  void noteAcknowledgement() {
    if (anyoneWaits) {
      worthALook.set(true);
      engine.housekeeping().wake();
    }
  }

  /** Background work, which is always done in one step. */
  boolean step(Feeds feeds) {
    long now = engine.keyspace().now();
    if (!anyoneWaits || (!worthALook.getAndSet(false) && now < firstDeadlineMillis)) {
      return false;
    }
    firstDeadlineMillis = NO_DEADLINE;
    for (Wait wait : List.copyOf(waits.values())) {
      int holding = feeds.countHolding(wait.offset);
      if (holding >= wait.replicas || now >= wait.deadlineMillis) {
        waits.remove(wait.client);
        wait.client.resume(reply -> reply.integer(holding));
      } else {
        firstDeadlineMillis = Math.min(firstDeadlineMillis, wait.deadlineMillis);
      }
    }
    anyoneWaits = !waits.isEmpty();
    if (anyoneWaits && hasNewcomers) {
      feeds.askForAcknowledgements();
    }
    hasNewcomers = false;
    return false;
  }

  /** The node has stopped being a primary. */
  void failAll() {
    for (Client client : List.copyOf(waits.keySet())) {
      client.resume(reply -> reply.error(DEMOTED));
      client.finish();
      engine.outbox().finishIfAsked(client);
    }
    waits.clear();
  }
}
