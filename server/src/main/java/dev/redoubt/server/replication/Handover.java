package dev.redoubt.server.replication;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.server.engine.Availability;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code FAILOVER} with no sentinel. The primary pauses writes until a replica has its whole log,
 * becomes that replica's replica, and with its first {@code PSYNC} tells it to lead. So there are
 * never two primaries, and the paused writes end in {@code READONLY}.
 */
final class Handover implements Housekeeping.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

  enum State {
    NO_FAILOVER,
    WAITING_FOR_SYNC,
    FAILOVER_IN_PROGRESS
  }

  /**
   * What an operator asked for.
   *
   * @param target null for whichever replica catches up first
   * @param timeoutMillis 0 for none
   * @param force whether to hand over at the timeout, instead of giving up
   */
  record Request(@Nullable Endpoint target, long timeoutMillis, boolean force) {
    boolean accepts(ReplicaFeed feed) {
      Endpoint address = feed.profile().address();
      return target == null
          ? address.port() > 0
          : address.port() == target.port()
              && Ascii.equalsIgnoreCase(address.host(), target.host());
    }
  }

  private final Engine engine;
  private final Replication replication;
  private State state = State.NO_FAILOVER;
  private @Nullable Request request;
  private long begunAtNanos;

  Handover(Engine engine, Replication replication) {
    this.engine = engine;
    this.replication = replication;
  }

  State state() {
    return state;
  }

  boolean isUnderWay() {
    return state != State.NO_FAILOVER;
  }

  void begin(Request request) {
    LOG.info("Pausing writes to hand over to a replica");
    this.request = request;
    state = State.WAITING_FOR_SYNC;
    begunAtNanos = System.nanoTime();
    engine.availability().pause(this, Availability.Pause.WRITES);
    engine.housekeeping().add(this);
    engine.housekeeping().wake();
  }

  /** Goes on as the primary. */
  void abort(String reason) {
    if (isUnderWay()) {
      LOG.warn("The failover is given up: {}", reason);
      replication.lead();
      finish();
    }
  }

  /** Whether a new link is to tell its primary to lead. */
  boolean isPromoting() {
    return state == State.FAILOVER_IN_PROGRESS;
  }

  @Override
  public boolean step() {
    PrimaryLink link = replication.link();
    if (replication.management().isManaged()) {
      LOG.warn("The failover is given up: sentinels have taken charge of this node");
      finish();
    } else if (link != null) {
      awaitAnswer(link);
    } else if (request != null) {
      awaitCatchUp(request);
    }
    return false;
  }

  private void awaitCatchUp(Request asked) {
    long end = replication.offset();
    for (ReplicaFeed feed : replication.feeds().all()) {
      if (asked.accepts(feed) && feed.acknowledged() >= end) {
        yieldTo(feed.profile().address());
        return;
      }
    }
    long waitedMillis = NANOSECONDS.toMillis(System.nanoTime() - begunAtNanos);
    if (asked.timeoutMillis == 0 || waitedMillis < asked.timeoutMillis) {
      return;
    }
    if (asked.force && asked.target != null) {
      yieldTo(asked.target);
    } else {
      abort("no replica caught up in time");
    }
  }

  private void yieldTo(Endpoint heir) {
    state = State.FAILOVER_IN_PROGRESS;
    replication.follow(heir);
  }

  private void awaitAnswer(PrimaryLink link) {
    switch (link.promotion()) {
      case OFFERED -> {}
      case REFUSED -> abort(link.primary() + " refused to take over");
      case NONE -> finish();
    }
  }

  private void finish() {
    state = State.NO_FAILOVER;
    request = null;
    engine.housekeeping().remove(this);
    engine.availability().resume(this);
  }
}
