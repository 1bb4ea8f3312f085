package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.config.OutputLimits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way out for replies. While a {@link ReplyGate} is set, replies that show data are held until
 * it admits them, and while the node keeps a log, replies to writes are held until the log has
 * them. A connection's later replies wait behind them. The engine never waits.
 */
public final class Outbox {
  record Held(ByteBuf replies, long offset, long ranAtNanos, long logOffset) {}

  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

  /** Replies travel in pieces of at most this size, and a reply buffer this large is kept. */
  static final int PIECE_BYTES = 256 * 1024;

  /** Netty's pool keeps what it has grown to, so a huge reply goes round it. */
  private static final int POOLED_BYTES = 16 * 1024 * 1024;

  private static final int KEPT_POST_BYTES = 16 * 1024;
  private static final int MAX_UNSENT_BYTES_BEFORE_AUTH = 1024 * 1024;
  private static final long NO_LOG = Long.MAX_VALUE;

  final LastWrites lastWrites = new LastWrites();
  private final Engine engine;
  private final Set<Client> holding = new LinkedHashSet<>();
  private final List<Client> posted = new ArrayList<>();
  private final List<Client> released = new ArrayList<>();
  private volatile OutputLimits limits = NodeSettings.CLIENT_OUTPUT_BUFFER_LIMIT.defaultValue();
  private @Nullable ReplyGate gate;
  private long loggedOffset = NO_LOG;
  private boolean readsAwaitLog;

  Outbox(Engine engine) {
    this.engine = engine;
    engine.settings().watch(NodeSettings.CLIENT_OUTPUT_BUFFER_LIMIT, l -> limits = l);
  }

  /**
   * Replaces the gate; null holds nothing. All data so far counts as written at the journal's
   * present offset. Clients whose replies the old gate still held are closed, since nobody can say
   * whether their writes will last.
   */
  public void setGate(@Nullable ReplyGate gate) {
    releaseHeld();
    if (this.gate != null) {
      List.copyOf(holding).forEach(Client::close);
    }
    this.gate = gate;
    lastWrites.restartAt(engine.journal().offset());
  }

  /**
   * Holds the replies to writes that end past {@code offset} in the journal, and sends the others.
   *
   * @param readsToo whether to hold every reply that shows such a write
   */
  public void awaitLog(long offset, boolean readsToo) {
    if (readsToo && !hasGate()) {
      lastWrites.restartAt(engine.journal().offset());
    }
    readsAwaitLog = readsToo;
    if (offset != loggedOffset) {
      loggedOffset = offset;
      releaseHeld();
    }
  }

  public void awaitNoLog() {
    awaitLog(NO_LOG, false);
  }

  /** An error would invite a retry of a write that has been applied, and may yet be kept. */
  public void closeUnloggedWriters() {
    holding.stream()
        .filter(client -> client.writtenOffset > loggedOffset)
        .toList()
        .forEach(Client::close);
  }

  /** Sends what the gate and the log now admit. */
  public void releaseHeld() {
    for (Iterator<Client> clients = holding.iterator(); clients.hasNext(); ) {
      Client client = clients.next();
      if (release(client)) {
        clients.remove();
        released.add(client);
      }
    }
    while (!released.isEmpty()) {
      finishIfAsked(released.removeLast());
    }
  }

  public boolean isHolding() {
    return !holding.isEmpty();
  }

  /** Whether it needs to know how much of the log each reply reveals. */
  boolean hasGate() {
    return gate != null || readsAwaitLog;
  }

  /** The most that the client may leave unread. */
  long limitBytes(Client client) {
    long hardBytes = limit(client).hardBytes();
    return hardBytes == 0 ? Long.MAX_VALUE : hardBytes;
  }

  /** The most that a reply may grow to while it is written. */
  long maxReplyBytes(Client client) {
    return client.kind() == Client.Kind.PRIMARY
        ? Long.MAX_VALUE
        : Math.min(limitBytes(client), engine.clientMemory().limitBytes(client));
  }

  /** Closes a client whose reply has passed {@link #maxReplyBytes}. */
  void dropForHugeReply(Client client) {
    if (client.isClosed()) {
      return;
    }
    if (maxReplyBytes(client) < limitBytes(client)) {
      engine.clientMemory().evict(client);
    } else {
      dropSlowReader(client);
    }
  }

  private OutputLimits.Limit limit(Client client) {
    return client.listening().isSubscribed() ? limits.pubsub() : limits.normal();
  }

  void notePosts(Client client) {
    posted.add(client);
  }

  /** Adds what was posted to a client to its own replies, unless a write is still half-done. */
  boolean movePosts(Client client, Reply reply) {
    if (engine.journal().isInUnit()) {
      return false;
    }
    NativeBuffer posts = client.posts.buffer();
    reply.buffer().append(posts.address(), posts.size());
    posts.reset(KEPT_POST_BYTES);
    client.hasPosts = false;
    return true;
  }

  /** A post with data may tell of any write so far, so it counts as revealing the whole log. */
  void deliverPosts() {
    for (int i = 0; i < posted.size(); i++) {
      Client client = posted.get(i);
      client.hasPosts = false;
      long revealed = client.postsShowData ? engine.journal().offset() : LastWrites.NOTHING;
      deliver(client, client.posts, null, revealed);
      client.posts.buffer().reset(client.state == Client.State.CLOSED ? 0 : KEPT_POST_BYTES);
    }
    posted.clear();
    engine.clientMemory().postsHaveLeft();
  }

  /** Empties {@code reply}, which reveals the log up to {@code offset} and lacks {@code lent}. */
  void deliver(Client client, Reply reply, @Nullable LentStrings lent, long offset) {
    long size = lent == null ? reply.mark() : lent.replyBytes();
    client.footprint().share.unsettle();
    if (client.kind() == Client.Kind.NORMAL && !client.isClosed() && mayTake(client, size)) {
      engine.stats().outputBytes += size;
      long sent = 0;
      for (LentString string; lent != null && (string = lent.poll()) != null; sent = string.mark) {
        sendCopy(client, reply, sent, string.mark, offset);
        string.cut(PIECE_BYTES, piece -> sendOrHold(client, piece, offset));
      }
      sendCopy(client, reply, sent, reply.mark(), offset);
    } else if (lent != null) {
      lent.discardReplyFrom(0);
    }
    reply.buffer().reset(PIECE_BYTES);
    finishIfAsked(client);
  }

  private void sendCopy(Client client, Reply reply, long start, long end, long offset) {
    ByteBufAllocator allocator =
        reply.mark() > POOLED_BYTES
            ? UnpooledByteBufAllocator.DEFAULT
            : client.connection().channel().alloc();
    for (long from = start; from < end; from += PIECE_BYTES) {
      int length = (int) Math.min(PIECE_BYTES, end - from);
      sendOrHold(client, reply.copy(allocator, from, length), offset);
    }
  }

  /** Closes the client if it may not. */
  private boolean mayTake(Client client, long bytes) {
    if (client.lacksRoomForPosts) {
      engine.clientMemory().evict(client);
    } else if (client.hasLostPosts || (bytes > 0 && isOverLimit(client, bytes))) {
      dropSlowReader(client);
    } else {
      engine.clientMemory().makeRoomForReply(client, bytes);
    }
    return !client.isClosed();
  }

  /** Closes a client that is to close after its replies, if none is held. */
  public void finishIfAsked(Client client) {
    if (client.state == Client.State.FINISHING
        && client.held.isEmpty()
        && !client.hasPosts
        && client.forget()) {
      engine.clients().listAsDeparting(client);
      client.connection().finish();
    }
  }

  private void dropSlowReader(Client client) {
    LOG.warn("Closing client {}: its replies exceed client-output-buffer-limit", client.id());
    engine.stats().outputLimitDisconnections++;
    client.close();
  }

  void discard(Client client) {
    holding.remove(client);
    client.held.forEach(held -> held.replies.release());
    client.held.clear();
    client.heldBytes = 0;
    if (!client.hasPosts) {
      client.posts.buffer().release();
    }
  }

  private void sendOrHold(Client client, ByteBuf replies, long offset) {
    long now = gate == null ? 0 : System.nanoTime();
    long logOffset = logOffset(client, offset);
    if (client.held.isEmpty() && admits(offset, now) && logOffset <= loggedOffset) {
      client.connection().send(replies);
    } else {
      client.held.add(new Held(replies, offset, now, logOffset));
      client.heldBytes += replies.readableBytes();
      holding.add(client);
    }
  }

  /** How far the log must reach before the client hears more. */
  private long logOffset(Client client, long revealed) {
    Journal journal = engine.journal();
    if (loggedOffset == NO_LOG || !journal.hasReader()) {
      return LastWrites.NOTHING;
    }
    // The client may have last written in a history that has since been replaced.
    long written = Math.min(client.writtenOffset, journal.offset());
    return readsAwaitLog ? Math.max(written, revealed) : written;
  }

  /** Says whether nothing is held for the client any longer. */
  private boolean release(Client client) {
    for (Held held; (held = client.held.peek()) != null; client.held.remove()) {
      if (held.logOffset > loggedOffset || !admits(held.offset, held.ranAtNanos)) {
        return false;
      }
      client.heldBytes -= held.replies.readableBytes();
      client.connection().send(held.replies);
    }
    return true;
  }

  private boolean admits(long offset, long ranAtNanos) {
    return gate == null || offset == LastWrites.NOTHING || gate.admits(offset, ranAtNanos);
  }

  private boolean isOverLimit(Client client, long moreBytes) {
    OutputLimits.Limit limit = limit(client);
    long unsent = client.unsentBytes() + moreBytes;
    long now = engine.keyspace().now();
    if (limit.softBytes() == 0 || unsent < limit.softBytes()) {
      client.overSoftLimitSince = 0;
    } else if (client.overSoftLimitSince == 0) {
      client.overSoftLimitSince = now;
    } else if (now - client.overSoftLimitSince > limit.softSeconds() * 1000L) {
      return true;
    }
    return unsent > limitBytes(client)
        || (unsent > MAX_UNSENT_BYTES_BEFORE_AUTH && client.identity().mustSignIn());
  }
}
