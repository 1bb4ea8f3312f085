package dev.redoubt.server.net;

import dev.redoubt.protocol.net.Unsent;
import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Connection;
import dev.redoubt.server.engine.Engine;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a socket to its {@link Client}. Unread replies never stop input, because a client may send
 * a whole pipeline before it reads; both directions are bounded by closing instead. Only a wait for
 * memory stops it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class ClientConnection extends ChannelInboundHandlerAdapter implements Connection {
  private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

  /** A peer that will not read its earlier replies must not pin the backlog for ever. */
  private static final int HAND_OVER_SECONDS = 10;

  /** Most input runs within the round that reads it, so this little is weighed only afterwards. */
  private static final int UNWEIGHED_BYTES = 16 * 1024;

  private static final int MAX_INPUT_BYTES_BEFORE_AUTH = 1024 * 1024;

  /**
   * More than this is freed at once on an abort, since the batch may need the memory for others.
   */
  private static final int MAX_PARTING_BYTES = 256 * 1024;

  private final Engine engine;
  private final ClientLoop loop;
  private final ClientTransport transport;
  private final LongSupplier maxInputBytes;
  private final Client client;

  /** Whichever thread holds the engine adds to it, so it has the order of the replies. */
  private final Queue<ByteBuf> replies = new ConcurrentLinkedQueue<>();

  private final AtomicLong queuedBytes = new AtomicLong();

  /** Whether the loop has noted it for the next batch. */
  boolean awaitsLoop;

  /** Whether the loop is serving its requests. */
  boolean isInRound;

  /** When the loop last served it. */
  long servedNanos;

  /** Replaced at a hand-over. */
  private volatile Channel channel;

  /** Once set, any thread may empty the queue. */
  private volatile boolean dropsReplies;

  private boolean inputEnded;
  private boolean inputStopped;
  private boolean removed;

  /** With the engine held. */
  ClientConnection(
      Engine engine, ClientTransport transport, Channel channel, LongSupplier maxInputBytes) {
    this.engine = engine;
    this.loop = (ClientLoop) channel.eventLoop();
    this.transport = transport;
    this.channel = channel;
    this.maxInputBytes = maxInputBytes;
    this.client = engine.clients().add(Client.Kind.NORMAL, this);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    client.requests().take(bytes, ReceiveBuffers.mayBeHeld(bytes));
    if (client.requests().unreadBytes() > UNWEIGHED_BYTES) {
      weighInput();
      // One round can read hundreds of megabytes, so those evicted for this cannot await its end.
      loop.dropAbortedInput();
    }
    loop.attend(this);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      loop.attend(this);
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
    removed = true;
    loop.attend(this);
  }

  /** With the engine held. */
  void signIn(SSLSession session) {
    client.identity().signIn(session, client::describe);
  }

  void addRequestsTo(Batch batch) {
    awaitsLoop = false;
    batch.add(client);
  }

  /** The end of the input counts only now, when the requests before it have run. */
  void afterRequests() {
    client.requests().settle();
    weighInput();
    if (removed) {
      engine.runEvenIfBusy(client::close);
      dropInput();
    } else if (hasTooMuchInput()) {
      LOG.warn("Closing client {}: its requests exceed client-query-buffer-limit", client.id());
      engine.runEvenIfBusy(() -> engine.stats().inputLimitDisconnections++);
      channel.close();
    } else if (inputEnded && !awaitsLoop && !client.awaitsRoom()) {
      engine.runEvenIfBusy(this::finishClient);
    } else if (inputStopped != client.awaitsRoom()) {
      inputStopped = client.awaitsRoom();
      channel.config().setAutoRead(!inputStopped);
    }
  }

  private void weighInput() {
    client.footprint().weighInput();
    if (client.isClosed()) {
      dropInput();
    }
  }

  void dropInput() {
    client.requests().release();
    client.footprint().weighInput();
  }

  private boolean hasTooMuchInput() {
    long bytes = client.unfinishedBytes();
    return bytes > maxInputBytes.getAsLong()
        || (bytes > MAX_INPUT_BYTES_BEFORE_AUTH && client.identity().mustSignIn());
  }

  /** A client that has stopped sending still gets its replies, unless it would wait for them. */
  private void finishClient() {
    if (client.isSuspended()) {
      client.close();
    }
    client.finish();
    engine.outbox().finishIfAsked(client);
  }

  void writeReplies() {
    emptyQueue();
    channel.flush();
  }

  private void emptyQueue() {
    for (ByteBuf bytes; (bytes = replies.poll()) != null; ) {
      queuedBytes.addAndGet(-bytes.readableBytes());
      if (dropsReplies) {
        bytes.release();
      } else {
        channel.write(bytes, channel.voidPromise());
      }
    }
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public void send(ByteBuf bytes) {
    int length = bytes.readableBytes();
    queuedBytes.addAndGet(length);
    replies.add(bytes);
    loop.hasOutput(this, length);
  }

  @Override
  public long unsentBytes() {
    // Netty answers for a closed channel with the largest number.
    long inChannel = channel.bytesBeforeWritable();
    return queuedBytes.get() + (inChannel == Long.MAX_VALUE ? 0 : inChannel);
  }

  @Override
  public long bufferedBytes() {
    return queuedBytes.get() + Unsent.bytes(channel);
  }

  @Override
  public int bufferCount() {
    return Unsent.buffers(channel);
  }

  @Override
  public void wake() {
    if (loop.inEventLoop()) {
      loop.attendAgain(this);
    } else {
      onLoop(() -> loop.attend(this));
    }
  }

  @Override
  public void finish() {
    afterWritten(() -> channel.close());
  }

  @Override
  public void abort() {
    if (queuedBytes.get() > MAX_PARTING_BYTES) {
      dropsReplies = true;
      emptyQueue();
    }
    loop.noteAborted(this);
    afterReplies(
        () -> {
          loop.dropAbortedInput();
          Unsent.dropAndClose(channel);
        });
  }

  @Override
  public void handOver(EventLoop to, Consumer<Channel> heir) {
    Consumer<Channel> move =
        detached ->
            to.register(detached)
                .addListener(
                    _ -> {
                      channel = detached;
                      heir.accept(detached);
                    });
    Channel old = channel;
    Future<?> impatience = loop.schedule(() -> old.close(), HAND_OVER_SECONDS, TimeUnit.SECONDS);
    afterWritten(
        () -> {
          impatience.cancel(false);
          if (channel.pipeline().context(this) != null) {
            channel.pipeline().remove(this);
          }
          transport.detach(channel, move);
        });
  }

  private void afterWritten(Runnable action) {
    afterReplies(
        () -> {
          // A write with a listener is so unlike a reply that the JIT would redo the path of both.
          if (Unsent.bytes(channel) == 0) {
            action.run();
          } else {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(_ -> action.run());
          }
        });
  }

  private void afterReplies(Runnable action) {
    onLoop(
        () -> {
          writeReplies();
          action.run();
        });
  }

  /** A loop that is stopping closes its channels by itself. */
  private void onLoop(Runnable task) {
    if (!loop.isShuttingDown()) {
      loop.execute(task);
    }
  }
}
