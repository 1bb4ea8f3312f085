package dev.redoubt.cli.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.net.SocketTimeoutException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Connections to one server, driven by the calling thread. Nothing is read or sent between calls.
 *
 * {@snippet :
 * try (Load load = new Load(target)) {
 *   Clients clients = load.connect(crowd);
 *   Tally tally = load.run(clients, Plan.times(100_000));
 * }
 * }
 */
public final class Load implements AutoCloseable {
  /** How long a server may be silent. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

  /** A sleep can overrun by about this much, which an open loop would blame on the server. */
  private static final long SPIN_NANOS = 200_000;

  /** More could overflow the server's queue of connections, and each retry takes a second. */
  private static final int MAX_CONNECTING = 64;

  private static final int INBOX_BYTES = 256 * 1024;

  /** What becomes of a socket once it has connected. */
  private record Attempt(Clients clients, Batches batches) {}

  private final Target target;
  private final Selector selector;
  private final Arena arena = Arena.ofConfined();
  private final Connection.Inbox inbox = new Connection.Inbox(arena.allocate(INBOX_BYTES));
  private final Consumer<SelectionKey> onReady = this::onReady;

  public Load(Target target) throws IOException {
    this.target = target;
    selector = Selector.open();
  }

  /** Returns once every connection has been greeted. */
  public Clients connect(Crowd crowd) throws IOException {
    Clients clients = new Clients(crowd);
    long start = System.nanoTime();
    for (int opened = 0; clients.isWaiting(); ) {
      if (opened < Math.min(crowd.connections(), clients.idleConnections() + MAX_CONNECTING)) {
        open(new Attempt(clients, new Batches(crowd.mix(), crowd.depth(), opened++, arena)));
        start = System.nanoTime();
      } else {
        turn(LONGEST_WAIT_NANOS);
        checkPatience(System.nanoTime() - start);
      }
    }
    return clients;
  }

  private void open(Attempt attempt) throws IOException {
    SocketChannel socket = target.open();
    SelectionKey key = socket.register(selector, SelectionKey.OP_CONNECT, attempt);
    if (socket.connect(target.address())) {
      finishConnecting(key);
    }
  }

  private void finishConnecting(SelectionKey key) throws IOException {
    SocketChannel socket = (SocketChannel) key.channel();
    if (socket.finishConnect()) {
      Attempt attempt = (Attempt) key.attachment();
      var connection = new Connection(key, target, attempt.clients, attempt.batches);
      key.attach(connection);
      connection.greet(new Batches(List.of(attempt.clients.greeting()), 1, 0, arena));
    }
  }

  /** Returns once all of {@code plan} has been sent and answered. */
  public Tally run(Clients clients, Plan plan) throws IOException {
    clients.start(plan);
    Tally tally = clients.tally();
    long now = System.nanoTime();
    long silentSince = now;
    long replies = 0;
    while (clients.isWaiting() || clients.hasMore(now)) {
      turn(Math.min(clients.nanosUntilSend(now) - SPIN_NANOS, LONGEST_WAIT_NANOS));
      now = System.nanoTime();
      if (!clients.isWaiting() || tally.successes() + tally.errors() > replies) {
        replies = tally.successes() + tally.errors();
        silentSince = now;
      }
      checkPatience(now - silentSince);
      clients.sendWhatIsDue(now);
    }
    return tally;
  }

  /**
   * Makes a run last until each listener has had a message for each of its templates. The
   * listeners' tally must have begun with the run.
   *
   * @throws IOException if some are still missing after {@code patience}, or too many come
   */
  public void awaitMessages(Tally run, Clients listeners, Duration patience) throws IOException {
    long due = run.templates() * listeners.connections();
    long start = System.nanoTime();
    while (listeners.tally().messages() < due && System.nanoTime() - start < patience.toNanos()) {
      turn(Math.min(patience.toNanos(), LONGEST_WAIT_NANOS));
      run.extendTo(System.nanoTime());
    }
    if (listeners.tally().messages() != due) {
      throw new IOException(listeners.tally().messages() + " of " + due + " messages arrived");
    }
  }

  private void turn(long waitNanos) throws IOException {
    long waitMillis = TimeUnit.NANOSECONDS.toMillis(waitNanos);
    try {
      if (waitMillis > 0) {
        selector.select(onReady, waitMillis);
      } else {
        selector.selectNow(onReady);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void onReady(SelectionKey key) {
    try {
      if (key.attachment() instanceof Connection connection) {
        connection.onReady(inbox);
      } else {
        finishConnecting(key);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void checkPatience(long silentNanos) throws SocketTimeoutException {
    if (silentNanos > PATIENCE.toNanos()) {
      throw new SocketTimeoutException("no reply for a minute");
    }
  }

  @Override
  public void close() throws IOException {
    try (arena;
        selector) {
      for (SelectionKey key : selector.keys()) {
        key.channel().close();
      }
    }
  }
}
