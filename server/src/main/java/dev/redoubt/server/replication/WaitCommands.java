package dev.redoubt.server.replication;

import static dev.redoubt.server.declaration.Flag.BLOCKING;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Timeouts;
import dev.redoubt.server.declaration.Category;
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
  }

  private void awaitReplicas(Call call) {
    if (replication.link() != null) {
      throw new CommandException(WAIT_ON_REPLICA);
    }
    var goal = new Received(replication.feeds(), writtenOffset(call), call.integer(1));
    waits.await(call, Timeouts.fromMillis(call, 2), goal);
  }

  /** The client may have last written in a history that has since been replaced. */
  private long writtenOffset(Call call) {
    return Math.min(call.client().writtenOffset(), replication.offset());
  }
}
