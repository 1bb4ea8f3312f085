package dev.redoubt.server.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.redoubt.protocol.control.Halt;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Engine;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves its connections together: Netty reads all that are ready, then their requests run, then
 * their replies leave. Commands run between Netty's rounds and never inside one, so a long command
 * can turn the loop itself, to tell the other clients that the node is busy.
 */
final class ClientLoop extends ManualIoEventLoop {
  private static final Logger LOG = LoggerFactory.getLogger(ClientLoop.class);

  /** Scripts recurse. Only what they use of it takes memory. */
  private static final long STACK_BYTES = 64L * 1024 * 1024;

  private static final long UNTIL_WOKEN = 0;

  /** Clients that keep waking each other must not keep the replies from leaving. */
  private static final int MAX_RUNS_BEFORE_WRITING = 4;

  /**
   * Once this much is to be sent, other requests wait for the next round. The replies then leave
   * while they are in the cache, and the next ones reuse their buffers.
   */
  private static final long ROUND_BYTES = 256 * 1024;

  /** What a write counts for beyond its bytes, since each draws a socket into the cache. */
  private static final int BYTES_PER_WRITE = 1024;

  /** Messages to others weigh less, as further batches add to the writes that they need anyway. */
  private static final int MESSAGE_DISCOUNT = 8;

  final ReceiveBuffers buffers;
  private final Queue<ClientConnection> readable = new ArrayDeque<>();
  private final Queue<ClientConnection> woken = new ArrayDeque<>();
  private final Queue<ClientConnection> served = new ArrayDeque<>();
  private final Queue<ClientConnection> writable = new ConcurrentLinkedQueue<>();
  private final Queue<ClientConnection> aborted = new ConcurrentLinkedQueue<>();
  private Vigil vigil = new Vigil(0);
  private long roundBytes;

  ClientLoop(IoEventLoopGroup group, ClientTransport transport, ReceiveBuffers buffers) {
    super(group, null, transport.ioHandlers(buffers));
    this.buffers = buffers;
  }

  void start(Engine engine, String name) {
    vigil = new Vigil(MICROSECONDS.toNanos(engine.settings().get(NodeSettings.IO_POLL_MICROS)));
    Thread thread =
        new FastThreadLocalThread(null, () -> turnUntilShutdown(engine), name, STACK_BYTES);
    thread.setDaemon(true);
    setOwningThread(thread);
    thread.start();
  }

  /** On the loop: something has happened to the connection's input. */
  void attend(ClientConnection connection) {
    if (!connection.awaitsLoop) {
      connection.awaitsLoop = true;
      readable.add(connection);
    }
  }

  /** On the loop, perhaps in a batch that has a turn of the connection: its wait is over. */
  void attendAgain(ClientConnection connection) {
    woken.add(connection);
  }

  /** On any thread: the connection has replies to write. */
  void hasOutput(ClientConnection connection, int bytes) {
    writable.add(connection);
    if (inEventLoop()) {
      int weight = BYTES_PER_WRITE + bytes;
      roundBytes += connection.isInRound ? weight : weight / MESSAGE_DISCOUNT;
    } else {
      wakeup();
    }
  }

  /**
   * On any thread: the connection's input is no longer wanted, though a batch may still read it.
   */
  void noteAborted(ClientConnection connection) {
    aborted.add(connection);
  }

  /** On the loop, within one of Netty's rounds, when no batch reads any input. */
  void dropAbortedInput() {
    for (ClientConnection connection; (connection = aborted.poll()) != null; ) {
      connection.dropInput();
    }
  }

  @Override
  protected boolean canBlock() {
    return readable.isEmpty() && woken.isEmpty() && writable.isEmpty();
  }

  private void turnUntilShutdown(Engine engine) {
    Batch whileBusy = new Batch(engine, () -> {});
    Batch batch =
        new Batch(
            engine,
            () -> {
              runNow();
              serve(whileBusy);
            });
    BooleanSupplier poll = this::poll;
    while (!isTerminated()) {
      try {
        // A round that may wait sets a timer in the kernel, which a busy loop can do without.
        if (!poll() && !vigil.keep(poll)) {
          run(UNTIL_WOKEN);
        }
        serve(batch);
      } catch (RuntimeException e) {
        LOG.error("A fault in serving clients", e);
      } catch (Error e) {
        // Without this thread the node would look healthy while its clients hang.
        throw Halt.after("serving clients", e);
      }
    }
    batch.release();
    whileBusy.release();
    buffers.keepNoneFree();
  }

  /** Sends and reads what it can without waiting, and says whether there is now work. */
  private boolean poll() {
    runNow();
    return !canBlock();
  }

  /** A woken client goes on at once, so that its next replies leave with the one that woke it. */
  private void serve(Batch batch) {
    roundBytes = 0;
    int runs = 0;
    do {
      runRequests(batch);
    } while (!woken.isEmpty() && ++runs < MAX_RUNS_BEFORE_WRITING);
    attendWoken();
    for (ClientConnection connection; (connection = writable.poll()) != null; ) {
      connection.writeReplies();
    }
    long now = System.nanoTime();
    for (ClientConnection connection; (connection = served.poll()) != null; ) {
      if (connection.servedNanos != now) {
        vigil.noteReturnAfter(now - connection.servedNanos);
        connection.servedNanos = now;
      }
      connection.isInRound = false;
      connection.afterRequests();
    }
  }

  private void attendWoken() {
    for (ClientConnection connection; (connection = woken.poll()) != null; ) {
      attend(connection);
    }
  }

  private void runRequests(Batch batch) {
    attendWoken();
    while (roundBytes < ROUND_BYTES && !readable.isEmpty()) {
      ClientConnection connection = readable.remove();
      connection.isInRound = true;
      connection.addRequestsTo(batch);
      served.add(connection);
    }
    batch.run();
  }
}
