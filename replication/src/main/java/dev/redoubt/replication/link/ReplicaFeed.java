package dev.redoubt.replication.link;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.RequestReader;
import dev.redoubt.replication.group.Probe;
import dev.redoubt.replication.link.LinkSettings.LagLimit;
import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.Position;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import java.io.UncheckedIOException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A primary's end of a link: sends one replica a snapshot if it needs one, then the log, and hears
 * its acknowledgements.
 *
 * <p>Its owner gives it a connection with {@link #attach}, and something to send with {@link
 * #resume} or {@link #sync}, in either order. It pulls bytes only while the socket takes them, so
 * what a slow replica has yet to get stays in the shared backlog.
 */
public final class ReplicaFeed {
  private static final Logger log = LoggerFactory.getLogger(ReplicaFeed.class);

  /** The most that is handed to the socket before other links get their turn. */
  private static final int BURST_BYTES = 512 * 1024;

  private static final int MAX_MESSAGE_BYTES = 1024;

  /** Called on the link thread. */
  public interface Listener {
    void acknowledged(ReplicaFeed feed);

    void closed(ReplicaFeed feed);
  }

  /** Hears what a member of a group acknowledges, on the link thread. */
  public interface Witness {
    /** Returns false if the link is out of date. */
    boolean acknowledged(long offset, long leaseExpiry);
  }

  public enum Phase {
    QUEUED,
    SNAPSHOT,
    /** The replica finds the end mark only if nothing follows it, so it speaks next. */
    AWAITING_LOAD,
    STREAMING,
    CLOSED
  }

  private final LinkThread thread;
  private final LinkSettings settings;
  private final ReplicaProfile profile;
  private final Listener listener;
  private final @Nullable Witness witness;
  private final AtomicReference<@Nullable Probe> unsentProbe = new AtomicReference<>();
  private final AtomicBoolean pumpRequested = new AtomicBoolean();
  private final Runnable pump = this::pump;
  private final RequestReader messages = new RequestReader();
  private final Args message = new Args();

  private volatile Phase phase = Phase.QUEUED;
  private volatile long acknowledged = -1;
  private volatile long synced = -1;
  private volatile int silentSeconds;
  private int laggingSeconds;
  private @Nullable Channel channel;
  private @Nullable Future<?> ticker;
  private @Nullable String greeting;
  private @Nullable OutgoingSnapshot snapshot;
  private Backlog.@Nullable Cursor cursor;
  private @Nullable Spool spool;

  /** {@code witness} is null for a replica that is in no group. */
  public ReplicaFeed(
      LinkThread thread,
      LinkSettings settings,
      ReplicaProfile profile,
      Listener listener,
      @Nullable Witness witness) {
    this.thread = thread;
    this.settings = settings;
    this.profile = profile;
    this.listener = listener;
    this.witness = witness;
    messages.limit(MAX_MESSAGE_BYTES, false);
  }

  public ReplicaProfile profile() {
    return profile;
  }

  /** Whether the replica is in this node's group. */
  public boolean isMember() {
    return witness != null;
  }

  public Phase phase() {
    return phase;
  }

  /** How much of the log the replica has said that it holds; -1 until it has. */
  public long acknowledged() {
    return acknowledged;
  }

  /** How much of the log it has said that its disk holds; -1 if none. */
  public long synced() {
    return synced;
  }

  public int silentSeconds() {
    return silentSeconds;
  }

  /** Sends the log from where the replica left off. */
  public void resume(String historyId, Backlog.Cursor from) {
    String reply = profile.takesNewId() ? "+CONTINUE " + historyId + "\r\n" : "+CONTINUE\r\n";
    thread.execute(() -> begin(reply, null, from));
  }

  /** Sends a snapshot that was taken at {@code position}, and then the log from there. */
  public void sync(Position position, SnapshotSource source, Backlog.Cursor from) {
    String reply = "+FULLRESYNC " + position.historyId() + " " + position.offset() + "\r\n";
    OutgoingSnapshot framed =
        profile.takesEofMark()
            ? OutgoingSnapshot.betweenMarks(source)
            : OutgoingSnapshot.afterItsLength(source, settings.spillFolder());
    framed.onProgress(this::requestPump);
    thread.execute(() -> begin(profile.usesPsync() ? reply : null, framed, from));
  }

  /** Sends a member the probe ahead of the writes that it has yet to be sent. */
  public void probe(Probe probe) {
    if (witness != null) {
      unsentProbe.set(probe);
      requestPump();
    }
  }

  public void close(String reason) {
    thread.execute(() -> end(reason));
  }

  /** Takes over a client's connection, which has no handlers, on the link thread. */
  public void attach(Channel client) {
    channel = client;
    if (phase == Phase.CLOSED || !client.isActive()) {
      end("it closed the connection");
      release();
      return;
    }
    client.pipeline().addLast(new Handler());
    client.config().setWriteBufferWaterMark(new WriteBufferWaterMark(BURST_BYTES / 2, BURST_BYTES));
    client.config().setAutoRead(true).setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
    ticker = thread.everySecond(() -> tick(client));
    pump();
  }

  private void begin(
      @Nullable String reply, @Nullable OutgoingSnapshot first, Backlog.Cursor from) {
    greeting = reply;
    snapshot = first;
    cursor = from;
    if (phase == Phase.CLOSED) {
      release();
      return;
    }
    phase = first == null ? Phase.STREAMING : Phase.SNAPSHOT;
    if (first != null && !profile.snapshotOnly()) {
      spool = new Spool(thread, settings, from, pump);
    }
    from.onAppend(this::requestPump);
    pump();
  }

  private void requestPump() {
    if (!pumpRequested.getAndSet(true)) {
      thread.execute(pump);
    }
  }

  private void pump() {
    pumpRequested.set(false);
    if (channel == null || cursor == null) {
      return;
    }
    if (greeting != null) {
      Wire.queue(channel, Wire.bytes(greeting));
      greeting = null;
    }
    if (spool != null) {
      spool.spill();
    }
    long hardBytes = settings.lagLimit().hardBytes();
    if (hardBytes > 0 && cursor.overdueBytes() > hardBytes) {
      end("it is further behind than client-output-buffer-limit allows");
      return;
    }
    try {
      sendBurst(channel, cursor);
    } catch (LinkException | UncheckedIOException e) {
      end(LinkException.describe(e));
    }
  }

  private void sendBurst(Channel to, Backlog.Cursor from) {
    while (to.isWritable()) {
      ByteBuf bytes = phase == Phase.STREAMING ? nextOfStream(to, from) : nextOfSnapshot();
      if (bytes == null) {
        break;
      }
      Wire.queue(to, bytes);
    }
    if (phase == Phase.AWAITING_LOAD && profile.snapshotOnly()) {
      to.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> end("it has its snapshot"));
    } else {
      to.flush();
    }
  }

  private @Nullable ByteBuf nextOfStream(Channel to, Backlog.Cursor from) {
    Probe probe = unsentProbe.getAndSet(null);
    if (probe != null) {
      return Frames.encode(probe, to.alloc());
    }
    if (spool != null && spool.isEmpty() && from.unreadBytes() == 0) {
      closeSpool();
    }
    ByteBuf writes = spool == null || spool.isEmpty() ? from.read() : spool.read();
    if (writes != null && witness != null) {
      Wire.queue(to, Frames.headerOf(writes, to.alloc()));
    }
    return writes;
  }

  private @Nullable ByteBuf nextOfSnapshot() {
    if (snapshot == null) {
      return null;
    }
    ByteBuf bytes = snapshot.next();
    if (bytes != null) {
      silentSeconds = 0;
    }
    if (snapshot.isSent()) {
      snapshot = null;
      boolean waits = profile.takesEofMark() || profile.snapshotOnly();
      phase = waits ? Phase.AWAITING_LOAD : Phase.STREAMING;
      requestPump();
    }
    return bytes;
  }

  private void receive(ByteBuf bytes) {
    silentSeconds = 0;
    messages.append(bytes);
    Acknowledgement heard = Acknowledgement.NONE;
    while (messages.next(message)) {
      heard = heard.with(message);
    }
    messages.compact();
    if (heard.received() >= 0) {
      acknowledge(heard);
    }
  }

  private void acknowledge(Acknowledgement heard) {
    if (phase == Phase.AWAITING_LOAD && !profile.snapshotOnly()) {
      log.info("Replica {} has loaded its snapshot", profile.address());
      phase = Phase.STREAMING;
      requestPump();
    }
    if (phase == Phase.STREAMING) {
      acknowledged = Math.max(acknowledged, heard.received());
      synced = heard.synced();
      listener.acknowledged(this);
      if (witness != null && !witness.acknowledged(heard.received(), heard.leaseExpiry())) {
        end("its link belongs to an epoch that has ended");
      }
    }
  }

  private void tick(Channel to) {
    if (phase == Phase.QUEUED || (snapshot != null && !snapshot.hasBegun())) {
      Wire.send(to, Wire.KEEPALIVE);
      return;
    }
    boolean owesWord = phase != Phase.STREAMING || profile.usesPsync();
    silentSeconds = owesWord ? silentSeconds + 1 : 0;
    LagLimit limit = settings.lagLimit();
    boolean lagging =
        cursor != null && limit.softBytes() > 0 && cursor.overdueBytes() > limit.softBytes();
    laggingSeconds = lagging ? laggingSeconds + 1 : 0;
    if (silentSeconds > settings.timeoutSeconds()) {
      end("it was silent for longer than repl-timeout");
    } else if (laggingSeconds > limit.softSeconds()) {
      end("it stayed behind for longer than client-output-buffer-limit allows");
    }
  }

  private void end(String reason) {
    if (phase != Phase.CLOSED) {
      phase = Phase.CLOSED;
      log.info("Stopped feeding replica {}: {}", profile.address(), reason);
      release();
      listener.closed(this);
    }
  }

  private void release() {
    if (snapshot != null) {
      snapshot.close();
      snapshot = null;
    }
    closeSpool();
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
    if (ticker != null) {
      ticker.cancel(false);
    }
    if (channel != null) {
      Wire.close(channel);
    }
  }

  private void closeSpool() {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }

  private final class Handler extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
      ByteBuf bytes = (ByteBuf) read;
      try {
        receive(bytes);
      } finally {
        bytes.release();
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      if (context.channel().isWritable()) {
        thread.after(0, pump);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      end(LinkException.describe(cause));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      end("it closed the connection");
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      messages.release();
    }
  }
}
