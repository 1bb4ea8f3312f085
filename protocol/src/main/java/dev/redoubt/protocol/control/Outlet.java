package dev.redoubt.protocol.control;

import io.grpc.stub.CallStreamObserver;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.function.Consumer;

/**
 * The sending half of a stream, for any thread. It drops what the other side is too slow to take,
 * which bounds memory; every control message is repeated for as long as it matters.
 */
public final class Outlet<T> {
  private final CallStreamObserver<T> stream;

  private Outlet(CallStreamObserver<T> stream) {
    this.stream = stream;
  }

  /** Wraps the response stream of a call. To be used before the service's method returns. */
  public static <T> Outlet<T> of(StreamObserver<T> responses) {
    var stream = (ServerCallStreamObserver<T>) responses;
    // Without a handler, sending to a caller that has just left would throw.
    stream.setOnCancelHandler(() -> {});
    return new Outlet<>(stream);
  }

  /** Returns the receiving half of a stream that may end in any way. */
  public static <T> StreamObserver<T> inlet(Consumer<T> onMessage, Runnable onEnd) {
    return new StreamObserver<>() {
      @Override
      public void onNext(T message) {
        onMessage.accept(message);
      }

      @Override
      public void onError(Throwable cause) {
        onEnd.run();
      }

      @Override
      public void onCompleted() {
        onEnd.run();
      }
    };
  }

  public synchronized void send(T message) {
    if (stream.isReady()) {
      stream.onNext(message);
    }
  }
}
