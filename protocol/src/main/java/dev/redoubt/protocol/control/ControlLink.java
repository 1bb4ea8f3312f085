package dev.redoubt.protocol.control;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.config.Types;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A stream to another process's control port that reconnects until it is closed. It is given the
 * client port, and asks there each time. It connects on a thread of its own, so a slow name or a
 * dead host holds up nothing else. Any thread may use it.
 */
public final class ControlLink<Q, R> implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ControlLink.class);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(1);
  private static final long FIRST_RETRY_MILLIS = 2;
  private static final long LONGEST_RETRY_MILLIS = 200;

  /** After a partition, a new connection works long before TCP retries on the old one. */
  private static final long LONGEST_SILENCE_MILLIS = 3_000;

  private static final Pattern PORT_IN_INFO =
      Pattern.compile("^" + ControlServer.INFO_FIELD + ":(\\d{1,5})$", Pattern.MULTILINE);

  /** Hears from a link, on threads that must not block. */
  public interface Listener<R> {
    /** Messages can now be sent. */
    default void opened() {}

    void received(R message);

    /** Nothing listens on the client port. */
    default void refused() {}

    /** The link cannot work, for a reason that has just been logged. */
    default void unusable(String reason) {}
  }

  private final Endpoint target;
  private final Credentials credentials;
  private final String group;
  private final MethodDescriptor<Q, R> method;
  private final EventLoopGroup loop;
  private final Listener<R> listener;
  private final Thread dialer;
  private volatile @Nullable Outlet<Q> outlet;
  private volatile boolean closed;
  private String lastComplaint = "";

  /**
   * Starts to connect.
   *
   * @param group the name of the group that the stream is about
   */
  public ControlLink(
      Endpoint target,
      Credentials credentials,
      String group,
      MethodDescriptor<Q, R> method,
      EventLoopGroup loop,
      Listener<R> listener) {
    this.target = target;
    this.credentials = credentials;
    this.group = group;
    this.method = method;
    this.loop = loop;
    this.listener = listener;
    dialer = Thread.ofPlatform().name("link-" + target).daemon().unstarted(this::keepConnected);
    dialer.start();
  }

  /** Sends the message if the stream is open, and otherwise drops it. */
  public void send(Q message) {
    Outlet<Q> open = outlet;
    if (open != null) {
      open.send(message);
    }
  }

  @Override
  public void close() {
    closed = true;
    dialer.interrupt();
  }

  private void keepConnected() {
    long retryMillis = FIRST_RETRY_MILLIS;
    try {
      while (!closed) {
        if (connect()) {
          retryMillis = FIRST_RETRY_MILLIS;
        } else {
          Thread.sleep(retryMillis);
          retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
        }
      }
    } catch (InterruptedException e) {
      log.trace("Closed the link to {}", target);
    }
  }

  /** Returns when the connection ends, and says whether it ever worked. */
  private boolean connect() throws InterruptedException {
    try {
      int port = askForControlPort();
      // A process that is still starting has no control port yet.
      return port != 0 && stream(new InetSocketAddress(InetAddress.getByName(target.host()), port));
    } catch (ConnectException e) {
      listener.refused();
    } catch (UnknownHostException e) {
      complain("its name does not resolve");
    } catch (Rejection e) {
      complain(e.getMessage());
    } catch (IOException e) {
      log.trace("Cannot reach {}: {}", target, e.getMessage());
    }
    return false;
  }

  private int askForControlPort() throws IOException {
    try (var client = RespClient.connect(target, CONNECT_TIMEOUT)) {
      RespValue auth = credentials.isEmpty() ? null : client.call(credentials.authCommand());
      RespValue info = client.call("INFO", "server");
      if (info.isError()) {
        throw new Rejection(
            auth != null && auth.isError() ? Credentials.withoutQuotes(auth.text()) : info.text());
      }
      Matcher port = PORT_IN_INFO.matcher(info.text());
      if (!port.find() || Integer.parseInt(port.group(1)) > Types.MAX_PORT) {
        throw new Rejection(
            "it is not Redoubt. Sentinels repoint a Redis replica, but manage no Redis primary");
      }
      return Integer.parseInt(port.group(1));
    }
  }

  private boolean stream(InetSocketAddress address) throws InterruptedException, Rejection {
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(address)
            .channelType(NioSocketChannel.class)
            .eventLoopGroup(loop)
            .directExecutor()
            .usePlaintext()
            .disableRetry()
            .flowControlWindow(NettyChannelBuilder.DEFAULT_FLOW_CONTROL_WINDOW)
            .intercept(
                MetadataUtils.newAttachHeadersInterceptor(Caller.headers(credentials, group)))
            .build();
    var call = new Call();
    String failure;
    try {
      ClientCalls.asyncBidiStreamingCall(channel.newCall(method, CallOptions.DEFAULT), call);
      call.awaitEnd();
      failure = call.failure;
    } finally {
      outlet = null;
      channel.shutdownNow();
    }
    if (call.received > 0) {
      lastComplaint = "";
    } else if (failure != null) {
      throw new Rejection("on its control port " + address.getPort() + ", " + failure);
    }
    return call.received > 0;
  }

  private void complain(@Nullable String reason) {
    if (reason != null && !reason.equals(lastComplaint)) {
      lastComplaint = reason;
      log.warn("Cannot use {}: {}", target, reason);
      listener.unusable(reason);
    }
  }

  /** One stream, from start to end. */
  private final class Call implements ClientResponseObserver<Q, R> {
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile long received;
    private volatile @Nullable String failure;

    @Override
    public void beforeStart(ClientCallStreamObserver<Q> requests) {
      var sender = new Outlet<>(requests);
      requests.setOnReadyHandler(
          () -> {
            outlet = sender;
            listener.opened();
          });
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the event loop writes it.
    public void onNext(R message) {
      received++;
      listener.received(message);
    }

    @Override
    public void onError(Throwable cause) {
      failure = Status.fromThrowable(cause).getDescription();
      ended.countDown();
    }

    @Override
    public void onCompleted() {
      ended.countDown();
    }

    void awaitEnd() throws InterruptedException {
      long before;
      do {
        before = received;
      } while (!ended.await(LONGEST_SILENCE_MILLIS, MILLISECONDS) && received > before);
    }
  }

  /** The other side answered, and the operator should know what it said. */
  private static final class Rejection extends IOException {
    Rejection(String reason) {
      super(reason);
    }
  }
}
