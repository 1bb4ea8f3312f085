package dev.redoubt.it.interchange;

import static dev.redoubt.it.support.Patience.eventually;

import com.google.common.collect.ObjectArrays;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import java.time.Duration;

/** The three servers that exchange data. */
public enum Product {
  REDOUBT,
  REDIS,
  VALKEY;

  private static final String[] SYNCING_AT_ONCE = {"--repl-diskless-sync-delay", "0"};

  public Server start(Processes processes, String... options) {
    String[] ofPeer = ObjectArrays.concat(SYNCING_AT_ONCE, options, String.class);
    return switch (this) {
      case REDOUBT -> processes.quickNode(options);
      case REDIS -> processes.redis(ofPeer);
      case VALKEY -> processes.valkey(ofPeer);
    };
  }

  public static void follow(Responder replica, Responder primary) {
    replica.call("REPLICAOF", Server.HOST, "" + primary.port());
    eventually("the link is up").until(() -> replica.info("master_link_status").equals("up"));
  }

  /** {@code WAIT} would return once the replica has the writes, maybe before it has run them. */
  public static void awaitWrites(Responder replica, Responder primary) {
    long written = Long.parseLong(primary.info("master_repl_offset"));
    eventually("the replica has run every write")
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> Long.parseLong(replica.info("slave_repl_offset")) >= written);
  }
}
