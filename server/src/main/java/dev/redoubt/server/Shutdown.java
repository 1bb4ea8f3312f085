package dev.redoubt.server;

import com.google.common.base.Ascii;
import dev.redoubt.server.config.DiskSettings;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.disk.Disk;
import dev.redoubt.server.engine.Availability;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import dev.redoubt.server.replication.Replication;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The orderly way to stop: pause writes, let the replicas catch up, put the data on disk, and only
 * then have the node closed. Until that last step it can fail or be aborted, and the node serves
 * on.
 */
final class Shutdown implements Housekeeping.Job {
  private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
  private static final String FAILED = "ERR Errors trying to SHUTDOWN. Check logs.";

  private final Engine engine;
  private final Replication replication;
  private final Disk disk;
  private final Runnable closeNode;
  private final List<Client> waiting = new ArrayList<>();
  private boolean awaitsReplicas;
  private boolean saves;
  private boolean forced;
  private long deadlineNanos;
  private volatile boolean decided;

  /** {@code closeNode} asks the node's owner to close it, and must not wait. */
  Shutdown(Engine engine, Replication replication, Runnable closeNode) {
    this.engine = engine;
    this.replication = replication;
    this.disk = replication.disk();
    this.closeNode = closeNode;
    engine
        .commands()
        .family("server")
        .command("SHUTDOWN [NOSAVE|SAVE] [NOW] [FORCE] [ABORT]", "Stops the node.")
        .flags(Flag.ADMIN, Flag.NOSCRIPT, Flag.LOADING, Flag.STALE, Flag.NO_MULTI, Flag.ALLOW_BUSY)
        .runs(this::shutDown);
  }

  /** Whether the waiting and saving are over. Any thread may ask. */
  boolean isDecided() {
    return decided;
  }

  /** As a plain {@code SHUTDOWN}, unless one is under way. */
  void attempt() {
    if (!awaitsReplicas && !decided) {
      saves = disk.savesOnShutdown();
      forced = false;
      awaitReplicas();
    }
  }

  /** Success has no reply: the client sees its connection close. */
  private void shutDown(Call call) {
    Set<String> options = new HashSet<>();
    call.args().texts(1).forEach(word -> options.add(Ascii.toUpperCase(word)));
    boolean noSave = options.contains("NOSAVE");
    if (!Set.of("NOSAVE", "SAVE", "NOW", "FORCE", "ABORT").containsAll(options)
        || (noSave && options.contains("SAVE"))
        || (options.contains("ABORT") && options.size() > 1)) {
      throw CommandException.syntax();
    }
    if (options.contains("ABORT")) {
      abort();
      call.reply().ok();
      return;
    }
    String busy = engine.availability().busyRefusal();
    if (busy != null && !noSave) {
      throw new CommandException(busy);
    }
    LOG.info("Shutting down, as client {} asked", call.client().id());
    saves = !noSave && (options.contains("SAVE") || disk.savesOnShutdown());
    forced = options.contains("FORCE");
    if (busy != null) {
      decide();
    } else if (!options.contains("NOW") && replication.hasLaggingReplicas()) {
      awaitReplicas();
      waiting.add(call.client());
      call.client().suspend(() -> {});
    } else if (!finish()) {
      throw new CommandException(FAILED);
    }
  }

  private void awaitReplicas() {
    if (!awaitsReplicas) {
      awaitsReplicas = true;
      long seconds = engine.settings().get(DiskSettings.SHUTDOWN_TIMEOUT);
      deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
      replication.askForAcknowledgements();
      engine.availability().pause(this, Availability.Pause.WRITES);
      engine.housekeeping().add(this);
    }
  }

  @Override
  public boolean step() {
    if (!decided && (!replication.hasLaggingReplicas() || System.nanoTime() - deadlineNanos >= 0)) {
      finish();
    }
    return false;
  }

  private void abort() {
    if (!awaitsReplicas || decided) {
      throw new CommandException("ERR No shutdown in progress.");
    }
    LOG.warn("The shutdown was aborted");
    serveOn();
  }

  private boolean finish() {
    if (saves) {
      replication.dropSyncingReplicas();
    }
    if (!decided && !disk.secure(saves) && !forced) {
      LOG.error("Not stopping, since the data could not be saved. SHUTDOWN FORCE stops anyway");
      serveOn();
      return false;
    }
    decide();
    return true;
  }

  private void decide() {
    decided = true;
    engine.availability().pause(this, Availability.Pause.ALL);
    closeNode.run();
  }

  private void serveOn() {
    awaitsReplicas = false;
    engine.housekeeping().remove(this);
    engine.availability().resume(this);
    waiting.forEach(client -> client.resume(reply -> reply.error(FAILED)));
    waiting.clear();
  }
}
