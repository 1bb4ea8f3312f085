package dev.redoubt.protocol.control;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stream to another process's control port that is opened again until it is closed. It shares a
 * {@link Line} with the others that go there, and belongs to its {@link Dialer}'s thread.
 */
public final class ControlLink<Q, R> implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ControlLink.class);

  /** After a partition, a new connection works long before TCP retries on the old one. */
  private static final long LONGEST_SILENCE_MILLIS = 3_000;

  /** Hears from a link. It must not use any link before it returns. */
  public interface Listener<R> {
    /** Messages can now be sent. */
    default void opened() {}

    void received(R message);

    /** Nothing listens on the client port. */
    default void refused() {}

    /** The link cannot work, for a reason that has just been logged. */
    default void unusable(String reason) {}
  }

  private final Dialer dialer;
  private final Endpoint target;
  private final String group;
  private final MethodDescriptor<Q, R> method;
  private final Listener<R> listener;
  private Credentials credentials;
  private Line line;
  private @Nullable Stream stream;
  private String lastComplaint = "";

  /**
   * Starts to connect.
   *
   * @param target the client port, which is asked for the control port
   * @param group the name of the group that the stream is about
   */
  public ControlLink(
      Dialer dialer,
      Endpoint target,
      Credentials credentials,
      String group,
      MethodDescriptor<Q, R> method,
      Listener<R> listener) {
    this.dialer = dialer;
    this.target = target;
    this.credentials = credentials;
    this.group = group;
    this.method = method;
    this.listener = listener;
    line = dialer.lineTo(target, credentials);
    line.join(this);
  }

  /** Drops the message unless the stream is open and the other side keeps up. */
  public void send(Q message) {
    if (stream != null && stream.call.isReady()) {
      stream.call.sendMessage(message);
    }
  }

  /**
   * Takes other credentials. A stream that works stays, as the other side may not know them yet.
   */
  public void present(Credentials next) {
    if (!next.equals(credentials)) {
      credentials = next;
      if (!isWorking()) {
        changeLine();
      }
    }
  }

  @Override
  public void close() {
    hangUp();
    line.leave(this);
  }

  boolean isWorking() {
    return stream != null && stream.worked;
  }

  void openOn(Channel channel) {
    if (stream == null) {
      stream = new Stream(channel.newCall(method, CallOptions.DEFAULT));
      stream.start();
    }
  }

  void hangUp() {
    Stream ending = stream;
    stream = null;
    if (ending != null) {
      ending.watchdog.cancel(false);
      ending.call.cancel("no longer wanted", null);
    }
  }

  void refused() {
    listener.refused();
  }

  void complain(String reason) {
    if (!reason.equals(lastComplaint)) {
      lastComplaint = reason;
      log.warn("Cannot use {}: {}", target, reason);
      listener.unusable(reason);
    }
  }

  private void changeLine() {
    close();
    line = dialer.lineTo(target, credentials);
    line.join(this);
  }

  /** One call, from start to end. What it hears after it was hung up is of no account. */
  private final class Stream extends ClientCall.Listener<R> {
    final ClientCall<Q, R> call;
    final Future<?> watchdog;
    boolean worked;
    private boolean heardLately;

    Stream(ClientCall<Q, R> call) {
      this.call = call;
      watchdog =
          dialer
              .loop()
              .scheduleWithFixedDelay(
                  this::endIfSilent, LONGEST_SILENCE_MILLIS, LONGEST_SILENCE_MILLIS, MILLISECONDS);
    }

    void start() {
      call.start(this, Caller.headers(credentials, group));
      call.request(1);
    }

    @Override
    public void onReady() {
      if (equals(stream)) {
        listener.opened();
      }
    }

    @Override
    public void onMessage(R message) {
      if (equals(stream)) {
        worked = true;
        heardLately = true;
        lastComplaint = "";
        listener.received(message);
        call.request(1);
      }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      // Later, since a call can fail while its line is still opening the others.
      dialer.loop().execute(() -> end(status));
    }

    private void endIfSilent() {
      if (!heardLately) {
        end(Status.DEADLINE_EXCEEDED);
      }
      heardLately = false;
    }

    private void end(Status status) {
      if (!equals(stream)) {
        return;
      }
      hangUp();
      if (!worked && status.getDescription() != null) {
        complain("on its control port " + line.controlPort() + ", " + status.getDescription());
      }
      if (line.presents(credentials)) {
        line.reopen(ControlLink.this, worked, ControlPolicy.isRefusal(status));
      } else {
        changeLine();
      }
    }
  }
}
