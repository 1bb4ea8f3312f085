package dev.redoubt.server.replication;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.group.Probe;
import dev.redoubt.replication.link.LinkSettings;
import dev.redoubt.replication.link.LinkThread;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.link.ReplicaProfile;
import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.Position;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.disk.Bookmark;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.FunctionFile;
import dev.redoubt.server.persistence.Snapshots;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicas of this node. Those that need a snapshot get one each, in turn. */
public final class Feeds {
  private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);
  private static final Slice PING = Slice.constant("*1\r\n$4\r\nPING\r\n");
  private static final Slice GETACK =
      Slice.constant("*3\r\n$8\r\nREPLCONF\r\n$6\r\nGETACK\r\n$1\r\n*\r\n");

  /**
   * A node that becomes a member makes a new link, which would break off its full sync. So that is
   * put off, but only for this long, since the sentinels may be down or unable to reach the node.
   */
  private static final long ENROLMENT_MILLIS = 10_000;

  private final Engine engine;
  private final Snapshots snapshots;
  private final ReplicationLog log;
  private final LinkThread linkThread;
  private final LinkSettings linkSettings;
  private final Replay replay;
  private final Runnable onAcknowledged;
  private final List<ReplicaFeed> feeds = new CopyOnWriteArrayList<>();
  private long pingedAtNanos;

  /** {@code onAcknowledged} runs on the link thread. */
  Feeds(
      Engine engine,
      Snapshots snapshots,
      ReplicationLog log,
      LinkThread linkThread,
      LinkSettings linkSettings,
      Replay replay,
      Runnable onAcknowledged) {
    this.engine = engine;
    this.snapshots = snapshots;
    this.log = log;
    this.linkThread = linkThread;
    this.linkSettings = linkSettings;
    this.replay = replay;
    this.onAcknowledged = onAcknowledged;
  }

  /** Oldest first. Any thread may ask. */
  public List<ReplicaFeed> all() {
    return List.copyOf(feeds);
  }

  /** Any thread may call it. */
  public void probe(Probe probe) {
    feeds.forEach(feed -> feed.probe(probe));
  }

  public void closeAll(String reason) {
    all().forEach(feed -> feed.close(reason));
    feeds.clear();
  }

  /**
   * Turns a client into a replica. The log must be active.
   *
   * @param held where the replica stands, or null if it has nothing to resume from
   */
  void add(
      Client client,
      ReplicaProfile profile,
      SnapshotWish wish,
      @Nullable Position held,
      Management management) {
    engine.journal().flush();
    Backlog.Cursor cursor = held == null ? null : log.resumeFrom(held);
    ReplicaFeed.Witness witness;
    try {
      witness = management.admit(profile, cursor == null);
    } catch (CommandException refusal) {
      if (cursor != null) {
        cursor.close();
      }
      throw refusal;
    }
    ReplicaFeed feed = new ReplicaFeed(linkThread, linkSettings, profile, new Listener(), witness);
    if (feeds.isEmpty()) {
      pingedAtNanos = System.nanoTime();
    }
    feeds.add(feed);
    client.handOver(linkThread.loop(), feed::attach);
    if (cursor != null) {
      LOG.info("Replica {} resumes where it left off", profile.address());
      engine.stats().partialSyncs++;
      feed.resume(log.history().id(), cursor);
    } else if (wish == SnapshotWish.ONLY_FUNCTIONS) {
      feed.sync(log.position(), new FunctionFile(engine.keyspace()), log.backlog().openAtEnd());
    } else if (wish == SnapshotWish.FOR_NODE && witness == null && management.enrolsReplicas()) {
      LOG.info("Replica {} waits for sentinels to make it a member", profile.address());
      Runnable sync = () -> requestFullSync(feed, wish, held != null);
      linkThread.after(ENROLMENT_MILLIS, () -> engine.housekeeping().once(sync));
    } else {
      requestFullSync(feed, wish, held != null);
    }
  }

  private void requestFullSync(ReplicaFeed feed, SnapshotWish wish, boolean askedToResume) {
    if (feeds.contains(feed)) {
      LOG.info("Replica {} needs a full sync", feed.profile().address());
      engine.stats().fullSyncs++;
      engine.stats().refusedPartialSyncs += askedToResume ? 1 : 0;
      snapshots.request(new FullSync(feed, wish));
    }
  }

  /** Goes on under another history's id. The replicas learn it when they resume. */
  void branch(String historyId) {
    closeAll("this node has a new replication id");
    log.continueAs(historyId);
  }

  int countHolding(long offset) {
    int count = 0;
    for (ReplicaFeed feed : feeds) {
      count += feed.acknowledged() >= offset ? 1 : 0;
    }
    return count;
  }

  /** Unless asked, a replica that is a Redis acknowledges only once a second. No member is one. */
  void askForAcknowledgements() {
    if (!feeds.stream().allMatch(ReplicaFeed::isMember)) {
      broadcast(GETACK);
    }
  }

  /** Background work, which never has more to do at once. */
  boolean pingIfDue() {
    if (feeds.isEmpty()) {
      return false;
    }
    long period = SECONDS.toNanos(engine.settings().get(NodeSettings.REPL_PING_REPLICA_PERIOD));
    long now = System.nanoTime();
    if (now - pingedAtNanos >= period) {
      pingedAtNanos = now;
      broadcast(PING);
    }
    return false;
  }

  /** A paused primary's log stands still, so that a replica can catch up exactly. */
  private void broadcast(Slice command) {
    if (!feeds.isEmpty() && !engine.availability().isPaused()) {
      engine.journal().logMessage(command);
    }
  }

  private final class FullSync implements Snapshots.Taker {
    private final ReplicaFeed feed;
    private final SnapshotWish wish;

    FullSync(ReplicaFeed feed, SnapshotWish wish) {
      this.feed = feed;
      this.wish = wish;
    }

    @Override
    public RdbDialect dialect(RdbDialect configured) {
      return switch (wish) {
        case FOR_REDIS -> RdbDialect.REDIS;
        case FOR_VALKEY -> RdbDialect.VALKEY;
        case AS_CONFIGURED, FOR_NODE, ONLY_FUNCTIONS -> configured;
      };
    }

    @Override
    public boolean isRemote() {
      return true;
    }

    @Override
    public boolean isWaiting() {
      return feeds.contains(feed) && feed.phase() != ReplicaFeed.Phase.CLOSED;
    }

    /** A primary's stream selects its database anew. A replica passes on a stream that will not. */
    @Override
    public Map<String, String> notes() {
      return Bookmark.notes(log, replay.selectedDatabase(), replay.hasDiverged());
    }

    @Override
    public void take(SnapshotSource source) {
      feed.sync(log.position(), source, log.backlog().openAtEnd());
    }
  }

  private final class Listener implements ReplicaFeed.Listener {
    @Override
    public void acknowledged(ReplicaFeed feed) {
      onAcknowledged.run();
    }

    @Override
    public void closed(ReplicaFeed feed) {
      feeds.remove(feed);
    }
  }
}
