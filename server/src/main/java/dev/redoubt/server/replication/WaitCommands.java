package dev.redoubt.server.replication;

import static dev.redoubt.server.declaration.Flag.BLOCKING;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Timeouts;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.disk.Durability;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;

/** The commands by which a client makes sure of its writes. */
final class WaitCommands {
  private static final String WAIT_ON_REPLICA =
      "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a"
          + " replica is configured to be writable (which is not the default) writes to replicas"
          + " are just local and are not propagated.";

  private static final String WAITAOF_ON_REPLICA =
      "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas"
          + " are just local and are not propagated.";
  private static final String NO_LOG =
      "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.";

  private record Received(Feeds feeds, long offset, long replicas) implements Waits.Goal {
    @Override
    public boolean isMet() {
      return feeds.countHolding(offset) >= replicas;
    }

    @Override
    public void report(Reply reply) {
      reply.integer(feeds.countHolding(offset));
    }
  }

  private record Synced(Feeds feeds, Durability log, long offset, boolean local, long replicas)
      implements Waits.Goal {
    @Override
    public boolean isMet() {
      return lacksLog() || ((!local || isSyncedHere()) && syncedReplicas() >= replicas);
    }

    @Override
    public void report(Reply reply) {
      if (lacksLog()) {
        reply.error(NO_LOG);
        return;
      }
      reply.array(2);
      reply.flag(isSyncedHere());
      reply.integer(syncedReplicas());
    }

    boolean lacksLog() {
      return local && !log.isOn();
    }

    private boolean isSyncedHere() {
      return log.syncedOffset() >= offset;
    }

    private long syncedReplicas() {
      return feeds.all().stream().filter(feed -> feed.synced() >= offset).count();
    }
  }

  private final Replication replication;
  private final Waits waits;

  WaitCommands(Replication replication, Waits waits) {
    this.replication = replication;
    this.waits = waits;
  }

  void declare(CommandTable table) {
    CommandFamily generic = table.family("generic", Category.BLOCKING, Category.CONNECTION);
    generic
        .command("WAIT numreplicas timeout", "Waits until replicas have this client's writes.")
        .flags(BLOCKING)
        .runs(this::awaitReplicas);
    generic
        .command(
            "WAITAOF numlocal numreplicas timeout",
            "Waits until this client's writes are on the disks of this node and of replicas.")
        .flags(BLOCKING)
        .runs(this::awaitDisks);
  }

  private void awaitReplicas(Call call) {
    if (replication.link() != null) {
      throw new CommandException(WAIT_ON_REPLICA);
    }
    var goal = new Received(replication.feeds(), writtenOffset(call), call.integer(1));
    waits.await(call, Timeouts.fromMillis(call, 2), goal);
  }

  private void awaitDisks(Call call) {
    boolean local = call.integer(1, 0, 1) == 1;
    long replicas =
        call.integer(2, 0, Long.MAX_VALUE, "ERR value is out of range, must be positive");
    long timeoutMillis = Timeouts.fromMillis(call, 3);
    if (replication.link() != null) {
      throw new CommandException(WAITAOF_ON_REPLICA);
    }
    var goal =
        new Synced(
            replication.feeds(), replication.durability(), writtenOffset(call), local, replicas);
    if (goal.lacksLog()) {
      throw new CommandException(NO_LOG);
    }
    waits.await(call, timeoutMillis, goal);
  }

  /** The client may have last written in a history that has since been replaced. */
  private long writtenOffset(Call call) {
    // Handing the pending bytes over now would send each client's write to the replicas on its own.
    long end = replication.log().backlog().end() + call.engine().journal().pendingBytes();
    return Math.min(call.client().writtenOffset(), end);
  }
}
