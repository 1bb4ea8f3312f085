package dev.redoubt.server.net;

import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Engine;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Serves the connections of one event loop together. Reading only notes a connection; when the loop
 * has read all its sockets, or enough for a full batch, their requests run and their replies leave.
 */
final class ClientLoop {
  /** Gathering more than this gains nothing, and keeps the first clients waiting. */
  private static final int ENOUGH_BYTES = 2048;

  private final EventExecutor loop;
  private final Batch batch;
  private final Runnable scheduledServe = this::serveAsScheduled;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final List<ClientConnection> readable = new ArrayList<>();
  private final Queue<ClientConnection> writable = new ConcurrentLinkedQueue<>();
  private long gatheredBytes;

  /** Only the loop reads it. */
  private boolean serving;

  ClientLoop(Engine engine, EventExecutor loop) {
    this.loop = loop;
    this.batch = new Batch(engine);
    loop.terminationFuture().addListener(_ -> batch.release());
  }

  /** On the loop: the connection has requests to look at. */
  void received(ClientConnection connection, long bytes) {
    if (!connection.gathered) {
      connection.gathered = true;
      readable.add(connection);
    }
    gatheredBytes += bytes;
    if (gatheredBytes >= ENOUGH_BYTES) {
      serve();
    } else {
      schedule();
    }
  }

  /** On any thread: the connection has replies to write. */
  void hasOutput(ClientConnection connection) {
    writable.add(connection);
    if (!(loop.inEventLoop() && serving)) {
      schedule();
    }
  }

  /** On the loop. Writing can close a connection, which asks to be served, so it may recur. */
  void serve() {
    if (serving) {
      return;
    }
    serving = true;
    try {
      for (int i = 0; i < readable.size(); i++) {
        readable.get(i).addRequestsTo(batch);
      }
      readable.clear();
      gatheredBytes = 0;
      batch.run();
      for (ClientConnection connection; (connection = writable.poll()) != null; ) {
        connection.writeReplies();
      }
    } finally {
      serving = false;
    }
  }

  private void schedule() {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      loop.execute(scheduledServe);
    }
  }

  private void serveAsScheduled() {
    scheduled.set(false);
    serve();
  }
}
