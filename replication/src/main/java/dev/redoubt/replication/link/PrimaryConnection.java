package dev.redoubt.replication.link;

import dev.redoubt.replication.group.Probe;
import dev.redoubt.replication.link.Handshake.Agreement;
import dev.redoubt.replication.link.PrimaryLink.State;
import dev.redoubt.replication.log.Position;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One connection of a {@link PrimaryLink}: the handshake, perhaps a snapshot, then the stream. */
final class PrimaryConnection extends ChannelInboundHandlerAdapter {
  private static final int MAX_LINE_BYTES = 4096;

  /** A group's primary sends probes many times a second, so its silence soon means a dead link. */
  private static final int MEMBER_TIMEOUT_SECONDS = 3;

  /** Well within the time for which a primary puts up with a silent member. */
  private static final long FULL_CHECK_MILLIS = 40;

  private final PrimaryLink link;
  private final LinkThread thread;
  private final LinkSettings settings;
  private final Channel channel;
  private final Handshake handshake;
  private final @Nullable Frames frames;
  private final Future<?> ticker;
  private final StringBuilder line = new StringBuilder();
  private @Nullable Position snapshotPosition;
  private @Nullable IncomingSnapshot snapshot;
  private long grantedExpiry = Probe.NO_LEASE;
  private boolean streaming;
  private boolean ended;
  private boolean checksFullInbox;
  private final AtomicInteger silentSeconds = new AtomicInteger();

  PrimaryConnection(
      PrimaryLink link,
      LinkThread thread,
      LinkSettings settings,
      @Nullable Allegiance allegiance,
      Channel channel,
      @Nullable Position held) {
    this.link = link;
    this.thread = thread;
    this.settings = settings;
    this.channel = channel;
    boolean promotes = link.promotion() == PrimaryLink.Promotion.OFFERED;
    String localHost =
        NetUtil.toAddressString(((InetSocketAddress) channel.localAddress()).getAddress());
    this.handshake =
        new Handshake(
            settings, localHost, allegiance, held, promotes, text -> Wire.send(channel, text));
    this.frames =
        allegiance == null
            ? null
            : new Frames(link::receiveWrites, probe -> consider(probe, allegiance));
    this.ticker = thread.everySecond(this::tick);
  }

  int silentSeconds() {
    return silentSeconds.get();
  }

  boolean isStreaming() {
    return streaming;
  }

  void resumeReading() {
    channel.config().setAutoRead(true);
  }

  /** Tells the primary how much has arrived, unless that still depends on a load. */
  void acknowledge() {
    if (streaming && link.mayAcknowledge()) {
      var said = new Acknowledgement(link.received(), settings.syncedOffset(), grantedExpiry);
      Wire.send(channel, said.spell());
    }
  }

  void end(String reason) {
    if (ended) {
      return;
    }
    ended = true;
    ticker.cancel(false);
    Wire.close(channel);
    if (snapshot != null) {
      link.deliver(new Delivery.SnapshotBroke());
    }
    link.lost(reason);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    handshake.begin();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object read) {
    ByteBuf input = (ByteBuf) read;
    silentSeconds.set(0);
    try {
      while (input.isReadable() && !streaming && !ended) {
        readPreamble(input);
      }
      if (frames != null && !ended) {
        frames.read(input);
      } else if (input.isReadable() && !ended) {
        link.receiveWrites(input.retain());
      }
    } finally {
      input.release();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    // The primary's clients may be waiting for this, so it goes before the engine is woken.
    acknowledge();
    if (link.isInboxFull()) {
      channel.config().setAutoRead(false);
      if (frames != null && streaming && !checksFullInbox) {
        checksFullInbox = true;
        thread.after(FULL_CHECK_MILLIS, this::checkFullInbox);
      }
    }
    link.announceDeliveries();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(LinkException.describe(cause));
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end("it closed the connection");
  }

  /** A member whose engine is busy must not look dead to a primary whose writes wait for it. */
  private void checkFullInbox() {
    checksFullInbox = !ended && link.isInboxFull() && link.widenInboxIfStalled();
    if (checksFullInbox) {
      acknowledge();
      thread.after(FULL_CHECK_MILLIS, this::checkFullInbox);
    }
  }

  private void consider(Probe probe, Allegiance allegiance) {
    if (allegiance.grants().test(probe)) {
      grantedExpiry = probe.expiry();
    }
  }

  private void readPreamble(ByteBuf input) {
    if (snapshot != null && snapshotPosition != null) {
      link.deliver(new Delivery.SnapshotBytes(snapshot.take(input)));
      if (snapshot.isComplete()) {
        snapshot = null;
        streaming = true;
        link.endSnapshot(snapshotPosition);
      }
      return;
    }
    char next = (char) input.readUnsignedByte();
    if (next == '\n' && !line.isEmpty()) {
      hear(line.toString());
      line.setLength(0);
    } else if (line.length() == MAX_LINE_BYTES) {
      throw new LinkException("it does not speak RESP");
    } else if (next != '\r' && next != '\n') {
      line.append(next);
    }
  }

  private void hear(String reply) {
    if (snapshotPosition != null) {
      snapshot = IncomingSnapshot.announcedBy(reply);
      link.beginSnapshot();
      return;
    }
    Agreement agreement;
    try {
      agreement = handshake.hear(reply);
    } catch (LinkException refusal) {
      link.settlePromotion(PrimaryLink.Promotion.REFUSED);
      throw refusal;
    }
    if (agreement != null) {
      link.settlePromotion(PrimaryLink.Promotion.NONE);
    }
    if (agreement != null && agreement.fullSync()) {
      snapshotPosition = agreement.position();
      link.enter(State.SYNC);
    } else if (agreement != null) {
      streaming = true;
      link.resume(agreement.position());
    }
  }

  private void tick() {
    boolean listening = channel.config().isAutoRead();
    if (listening && silentSeconds.incrementAndGet() > settings.timeoutSeconds()) {
      end("it was silent for longer than repl-timeout");
    } else if (grantedExpiry != Probe.NO_LEASE && silentSeconds.get() > MEMBER_TIMEOUT_SECONDS) {
      end("its probes have stopped");
    } else if (streaming && link.mayAcknowledge()) {
      acknowledge();
    } else if (streaming || snapshot != null) {
      Wire.send(channel, Wire.KEEPALIVE);
    }
  }
}
