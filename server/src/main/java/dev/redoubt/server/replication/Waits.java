package dev.redoubt.server.replication;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Engine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** The clients that wait for their writes to reach replicas or disks. */
final class Waits {
  static final String DEMOTED =
      "UNBLOCKED force unblock from blocking operation, instance state changed"
          + " (master -> replica?)";

  /** What a client waits for. */
  interface Goal {
    boolean isMet();

    /** Says how far things have come, whether or not that is far enough. */
    void report(Reply reply);
  }

  private final Engine engine;
  private final Map<Client, Goal> goals = new LinkedHashMap<>();
  private final AtomicBoolean worthALook = new AtomicBoolean();
  private volatile boolean anyoneWaits;
  private boolean hasNewcomers;

  Waits(Engine engine) {
    this.engine = engine;
  }

  /** Answers when the goal is met or the time is up; a timeout of 0 is never up. */
  void await(Call call, long timeoutMillis, Goal goal) {
    if (goal.isMet() || call.isNested()) {
      goal.report(call.reply());
      return;
    }
    Client client = call.client();
    goals.put(client, goal);
    engine.blocking().suspend(client, timeoutMillis, goal::report, () -> goals.remove(client));
    hasNewcomers = true;
    anyoneWaits = true;
    noteProgress();
  }

  /** Any thread may call it. */
  void noteProgress() {
    if (anyoneWaits) {
      worthALook.set(true);
      engine.housekeeping().wake();
    }
  }

  /** Background work, which is always done in one step. */
  boolean step(Feeds feeds) {
    if (!anyoneWaits || !worthALook.getAndSet(false)) {
      return false;
    }
    for (Client client : List.copyOf(goals.keySet())) {
      Goal goal = goals.get(client);
      if (goal != null && goal.isMet()) {
        engine.blocking().unblockWithoutData(client, goal::report);
      }
    }
    anyoneWaits = !goals.isEmpty();
    if (anyoneWaits && hasNewcomers) {
      feeds.askForAcknowledgements();
    }
    hasNewcomers = false;
    return false;
  }
}
