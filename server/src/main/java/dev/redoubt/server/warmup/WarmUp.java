package dev.redoubt.server.warmup;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.net.ClientTransport;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has a quiet replica run a {@link Drill} on a {@link StandIn}, once in its life.
 *
 * <p>A replica sees no reads and few sockets, so the JIT has not compiled what a primary needs.
 * Promoted under load, it would serve at a fraction of its speed for seconds. A primary gets no
 * drill: its clients show the JIT what it really has to do.
 */
public final class WarmUp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  /** About twice the calls after which the optimising compiler takes up a method. */
  private static final int ROUNDS = 10_000;

  private static final int SAMPLE_ROUNDS = 200;

  /** The compiler must keep up, since it drops the methods that have fallen out of use. */
  private static final Duration PAUSE_AFTER_ROUND = Duration.ofMillis(1);

  private static final Duration PAUSE_WHILE_BUSY = Duration.ofSeconds(1);

  /** A replica that slows down holds up its primary's replies, so a busier one is left alone. */
  private static final long QUIET_COMMANDS_PER_SECOND = 10_000;

  private enum State {
    OFF,
    PENDING,
    DONE,
    FAILED
  }

  private final Engine engine;
  private final ClientTransport transport;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile State state = State.OFF;
  private volatile boolean isReplica;
  private @Nullable Thread thread;

  public WarmUp(Engine engine, ClientTransport transport) {
    this.engine = engine;
    this.transport = transport;
    engine
        .info()
        .add(Section.REPLICATION, fields -> fields.put("warm_up", Ascii.toLowerCase(state.name())));
    engine.settings().watch(NodeSettings.REPLICAOF, primary -> noteRole(primary.isPresent()));
  }

  /** Runs too little for the JIT, but enough to load the classes of the common commands. */
  public static void sample() throws IOException {
    try (StandIn standIn = new StandIn(ClientTransport.PORTABLE);
        Drill drill = new Drill(standIn)) {
      for (int round = 0; round < SAMPLE_ROUNDS; round++) {
        drill.runRound();
      }
    }
  }

  private synchronized void noteRole(boolean isNowReplica) {
    isReplica = isNowReplica;
    beginIfWanted();
  }

  private synchronized void beginIfWanted() {
    int delaySeconds = engine.settings().get(NodeSettings.REPLICA_WARM_UP_DELAY);
    if (isReplica && delaySeconds >= 0 && state == State.OFF && closed.getCount() > 0) {
      state = State.PENDING;
      Duration delay = Duration.ofSeconds(delaySeconds);
      thread = Thread.ofPlatform().name("warm-up").daemon().start(() -> runToEnd(delay));
    }
  }

  private void runToEnd(Duration delay) {
    State outcome = State.FAILED;
    try {
      outcome = run(delay);
    } finally {
      state = outcome;
      // A promotion may have ended it, and been undone since.
      beginIfWanted();
    }
  }

  private State run(Duration delay) {
    if (!pause(delay) || !awaitQuiet()) {
      return State.OFF;
    }
    try (StandIn standIn = new StandIn(transport);
        Drill drill = new Drill(standIn)) {
      for (int round = 0; round < ROUNDS; round++) {
        standIn.actAsMember(round % 2 == 0);
        drill.runRound();
        if (!pause(PAUSE_AFTER_ROUND) || !awaitQuiet()) {
          return State.OFF;
        }
      }
      return State.DONE;
    } catch (IOException | RuntimeException e) {
      LOG.warn("The warm-up failed, so a promotion will start slower: {}", e.toString());
      return State.FAILED;
    }
  }

  /** Says no once the warm-up is no longer wanted. */
  private boolean awaitQuiet() {
    while (engine.call(this::isBusy)) {
      if (!pause(PAUSE_WHILE_BUSY)) {
        return false;
      }
    }
    return true;
  }

  private boolean isBusy() {
    return engine.availability().isLoading()
        || engine.stats().commandsPerSecond > QUIET_COMMANDS_PER_SECOND;
  }

  /** Says whether the warm-up is still wanted afterwards. */
  private boolean pause(Duration length) {
    return !Uninterruptibles.awaitUninterruptibly(closed, length) && isReplica;
  }

  @Override
  public void close() {
    closed.countDown();
    Thread running;
    synchronized (this) {
      running = thread;
    }
    if (running != null) {
      Uninterruptibles.joinUninterruptibly(running);
    }
  }
}
