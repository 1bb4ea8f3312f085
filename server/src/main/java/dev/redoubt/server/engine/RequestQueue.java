package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.RequestReader;
import java.util.ArrayList;
import java.util.List;

/** Copies of requests that run later, in a transaction or when a wait ends. */
final class RequestQueue {
  /** Released queues, since making one costs more than running a short transaction. */
  static final class Spares {
    private static final int MAX_COUNT = 128;

    private final List<RequestQueue> queues = new ArrayList<>();

    /** An empty queue, which the caller must {@link #release}. */
    RequestQueue take() {
      return queues.isEmpty() ? new RequestQueue(this) : queues.removeLast();
    }
  }

  /** The request that {@link #next} has reached. */
  final Args args = new Args();

  private final RequestReader reader = new RequestReader();
  private final Spares spares;

  private RequestQueue(Spares spares) {
    this.spares = spares;
    reader.limit(Long.MAX_VALUE, true);
  }

  void add(Args request) {
    reader.append(request.encoded());
  }

  boolean next() {
    return reader.next(args);
  }

  long unreadBytes() {
    return reader.unreadBytes();
  }

  /** It must not be used afterwards. */
  void release() {
    args.clear();
    boolean isWanted = spares.queues.size() < Spares.MAX_COUNT;
    if (isWanted && reader.unreadBytes() == 0) {
      reader.compact();
    } else {
      reader.release();
    }
    if (isWanted) {
      spares.queues.add(this);
    }
  }
}
