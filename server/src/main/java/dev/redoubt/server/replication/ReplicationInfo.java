package dev.redoubt.server.replication;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.replication.link.PrimaryLink.State;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.Position;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Engine;
import java.util.List;

/** Replication's share of {@code INFO}. As in {@code PSYNC}, bytes are numbered from one. */
final class ReplicationInfo {
  private static final String NO_ID = "0".repeat(History.ID_LENGTH);

  private final Replication replication;
  private final Settings settings;
  private final DataGuard guard;

  private ReplicationInfo(Replication replication, Settings settings, DataGuard guard) {
    this.guard = guard;
    this.replication = replication;
    this.settings = settings;
  }

  static void declare(Engine engine, Replication replication, DataGuard guard) {
    engine
        .info()
        .add(
            Section.REPLICATION, new ReplicationInfo(replication, engine.settings(), guard)::write);
    engine
        .info()
        .add(
            Section.STATS,
            fields -> {
              fields.put("sync_full", engine.stats().fullSyncs);
              fields.put("sync_partial_ok", engine.stats().partialSyncs);
              fields.put("sync_partial_err", engine.stats().refusedPartialSyncs);
            });
  }

  private void write(Fields fields) {
    PrimaryLink link = replication.link();
    fields.put("role", link == null ? "master" : "slave");
    if (link != null) {
      writeLink(fields, link);
    }
    List<ReplicaFeed> feeds = replication.feeds().all();
    fields.put("connected_slaves", feeds.size());
    if (guard.needsReplicas()) {
      fields.put("min_slaves_good_slaves", guard.goodReplicas());
    }
    for (int i = 0; i < feeds.size(); i++) {
      fields.put("slave" + i, describe(feeds.get(i)));
    }
    boolean asked = replication.management().isFailingOver();
    String failover =
        (asked ? Handover.State.WAITING_FOR_SYNC : replication.handover().state()).name();
    fields.put("master_failover_state", Ascii.toLowerCase(failover).replace('_', '-'));
    writeLog(fields, replication.log());
  }

  private void writeLink(Fields fields, PrimaryLink link) {
    State state = replication.stateOf(link);
    boolean up = state == State.CONNECTED;
    fields.put("master_host", link.primary().host());
    fields.put("master_port", link.primary().port());
    fields.put("master_link_status", up ? "up" : "down");
    fields.put("master_last_io_seconds_ago", up ? link.silentSeconds() : -1);
    fields.put("master_sync_in_progress", state == State.SYNC);
    fields.put("slave_read_repl_offset", link.received());
    fields.put("slave_repl_offset", replication.offset());
    fields.put("master_current_sync_attempts", link.attempts());
    fields.put(
        up ? "master_link_up_since_seconds" : "master_link_down_since_seconds",
        link.secondsSinceUpOrDown());
    fields.put("slave_priority", settings.get(NodeSettings.REPLICA_PRIORITY));
    fields.put("slave_read_only", settings.get(NodeSettings.REPLICA_READ_ONLY));
    fields.put("replica_announced", settings.get(NodeSettings.REPLICA_ANNOUNCED));
  }

  private void writeLog(Fields fields, ReplicationLog log) {
    long end = replication.offset();
    long start = log.backlog().start();
    Position branch = log.history().branchedFrom();
    fields.put("master_replid", log.history().id());
    fields.put("master_replid2", branch == null ? NO_ID : branch.historyId());
    fields.put("master_repl_offset", end);
    fields.put("second_repl_offset", branch == null ? -1 : branch.offset() + 1);
    fields.put("repl_backlog_active", log.isActive());
    fields.put("repl_backlog_size", replication.backlogBytes());
    fields.put("repl_backlog_first_byte_offset", log.isActive() ? start + 1 : 0);
    fields.put("repl_backlog_histlen", end - start);
  }

  private static String describe(ReplicaFeed feed) {
    Endpoint address = feed.profile().address();
    String state =
        switch (feed.phase()) {
          case QUEUED -> "wait_bgsave";
          case SNAPSHOT, AWAITING_LOAD -> "send_bulk";
          case STREAMING, CLOSED -> "online";
        };
    return ("ip=" + address.host() + ",port=" + address.port() + ",state=" + state)
        + (",offset=" + Math.max(0, feed.acknowledged()) + ",lag=" + feed.silentSeconds());
  }
}
