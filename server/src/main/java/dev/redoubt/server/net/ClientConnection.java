package dev.redoubt.server.net;

import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Connection;
import dev.redoubt.server.engine.Engine;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a socket to its {@link Client}. Input is never stopped, because a client may send a whole
 * pipeline before it reads; both directions are bounded by closing instead.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class ClientConnection extends ChannelInboundHandlerAdapter implements Connection {
  private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

  private final Engine engine;
  private final ClientLoop loop;
  private final Channel channel;
  private final LongSupplier maxInputBytes;
  private final Client client;

  /** Whichever thread holds the engine adds to it, so it has the order of the replies. */
  private final Queue<ByteBuf> replies = new ConcurrentLinkedQueue<>();

  private final AtomicLong queuedBytes = new AtomicLong();

  /** Whether the loop has noted it for the next batch. */
  boolean gathered;

  /** With the engine held. */
  ClientConnection(Engine engine, ClientLoop loop, Channel channel, LongSupplier maxInputBytes) {
    this.engine = engine;
    this.loop = loop;
    this.channel = channel;
    this.maxInputBytes = maxInputBytes;
    this.client = engine.clients().add(Client.Kind.NORMAL, this);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    int length = bytes.readableBytes();
    try {
      client.requests().append(bytes);
    } finally {
      bytes.release();
    }
    loop.received(this, length);
    if (client.requests().unreadBytes() > maxInputBytes.getAsLong()) {
      LOG.warn("Closing client {}: its requests exceed client-query-buffer-limit", client.id());
      engine.run(() -> engine.stats().inputLimitDisconnections++);
      channel.close();
    }
  }

  /** A client that has stopped sending still gets its replies, unless it would wait for them. */
  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      loop.serve();
      engine.run(
          () -> {
            if (client.isSuspended()) {
              client.close();
            }
            client.finish();
            engine.outbox().finishIfAsked(client);
          });
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) {
      LOG.error("Closing client {} after a fault", client.id(), cause);
    }
    channel.close();
  }

  /** The channel has closed, or has been handed over. */
  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    loop.serve();
    engine.run(client::close);
    client.requests().release();
  }

  void addRequestsTo(Batch batch) {
    gathered = false;
    batch.add(client);
  }

  void writeReplies() {
    for (ByteBuf bytes; (bytes = replies.poll()) != null; ) {
      queuedBytes.addAndGet(-bytes.readableBytes());
      channel.write(bytes, channel.voidPromise());
    }
    channel.flush();
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public void send(ByteBuf bytes) {
    queuedBytes.addAndGet(bytes.readableBytes());
    replies.add(bytes);
    loop.hasOutput(this);
  }

  @Override
  public long unsentBytes() {
    // Netty answers for a closed channel with the largest number.
    long inChannel = channel.bytesBeforeWritable();
    return queuedBytes.get() + (inChannel == Long.MAX_VALUE ? 0 : inChannel);
  }

  @Override
  public void wake() {
    channel.eventLoop().execute(() -> loop.received(this, 0));
  }

  @Override
  public void finish() {
    afterReplies(
        () ->
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
  }

  @Override
  public void abort() {
    afterReplies(channel::close);
  }

  @Override
  public void handOver(Consumer<Channel> heir) {
    afterReplies(
        () -> {
          if (channel.pipeline().context(this) != null) {
            channel.pipeline().remove(this);
          }
          heir.accept(channel);
        });
  }

  private void afterReplies(Runnable action) {
    channel
        .eventLoop()
        .execute(
            () -> {
              writeReplies();
              action.run();
            });
  }
}
