package dev.redoubt.server.replication;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.storage.Database;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a primary's stream as the requests of a client, and appends the bytes of each command that
 * has run to the log, unchanged. It outlasts links, because the database that the stream has
 * selected is part of a position.
 */
final class Replay {
  private static final Logger LOG = LoggerFactory.getLogger(Replay.class);
  private static final int KEPT_BYTES = 256 * 1024;

  private final Engine engine;
  private final Recorder recorder;
  private final Batch batch;

  /** What has arrived and has not run. */
  private final NativeBuffer unfinished = new NativeBuffer();

  private Database database;
  private @Nullable Client client;
  private boolean diverged;

  /** How many of the engine's writes the log accounts for. */
  private long loggedWrites;

  /** Malformed bytes end the client, which then forgets the transaction that it had queued. */
  private long unfinishedAtRefusal;

  Replay(Engine engine, Recorder recorder) {
    this.engine = engine;
    this.recorder = recorder;
    batch = new Batch(engine, () -> {});
    database = engine.keyspace().databases().getFirst();
  }

  int selectedDatabase() {
    return database.number();
  }

  void select(int number) {
    List<Database> databases = engine.keyspace().databases();
    database = databases.get(number >= 0 && number < databases.size() ? number : 0);
  }

  /** Whether a write has failed here, so that the data is not what the log describes. */
  boolean hasDiverged() {
    return diverged;
  }

  /** The data has been replaced, or has become the primary's own. */
  void forgetDivergence() {
    diverged = false;
    countAllAsLogged();
  }

  /** Whether a replica has taken writes that are not its primary's. */
  boolean hasOwnWrites() {
    return engine.stats().writes != loggedWrites;
  }

  void countAllAsLogged() {
    loggedWrites = engine.stats().writes;
  }

  /** Returns false if the bytes make no sense as a stream of writes. */
  boolean apply(PrimaryLink link, ByteBuf bytes) {
    Client primary = client == null || !client.isReady() ? admitClient(link) : client;
    unfinished.append(bytes.memoryAddress() + bytes.readerIndex(), bytes.readableBytes());
    primary.requests().append(bytes);
    long earlierWrites = engine.stats().writes;
    batch.add(primary);
    batch.run();
    loggedWrites += engine.stats().writes - earlierWrites;
    database = primary.database();

    // Half a transaction has not run, and must not count as held if the link breaks now.
    long ran =
        unfinished.size() - (primary.isReady() ? primary.unfinishedBytes() : unfinishedAtRefusal);
    if (ran > 0) {
      recorder.append(unfinished.address(), ran);
      unfinished.dropFirst(ran);
    }
    if (unfinished.size() == 0) {
      unfinished.reset(KEPT_BYTES);
    }
    return primary.isReady();
  }

  /** Makes a client for the link's present connection. Killing it makes the link reconnect. */
  Client admitClient(PrimaryLink link) {
    dismissClient();
    var connection = new LinkConnection(link.channel(), () -> disconnect(link), this::noteRefusal);
    Client primary = engine.clients().add(Client.Kind.PRIMARY, connection);
    primary.select(database);
    primary.requests().append(unfinished.view(new Slice()));
    client = primary;
    return primary;
  }

  /** Keeps the primary among the clients for as long as the link is up, writes or none. */
  void listWhileConnected(PrimaryLink link) {
    if (link.state() != PrimaryLink.State.CONNECTED) {
      dismissClient();
    } else if (client == null) {
      admitClient(link);
    }
  }

  boolean isListed() {
    return client != null;
  }

  private void noteRefusal(String error) {
    LOG.error("A write from the primary was refused, so the data may differ: {}", error);
    unfinishedAtRefusal = client == null ? unfinished.size() : client.unfinishedBytes();
    if (!diverged) {
      diverged = true;
      recorder.disk().noteChange();
    }
  }

  private void dismissClient() {
    Client dismissed = client;
    client = null;
    if (dismissed != null) {
      dismissed.close();
      dismissed.requests().release();
    }
  }

  /** The stream will go on from the end of the log. */
  void discardUnfinished() {
    dismissClient();
    unfinished.release();
  }

  void release() {
    batch.release();
  }

  private void disconnect(PrimaryLink link) {
    if (client != null) {
      link.disconnect("its connection was killed");
    }
  }
}
