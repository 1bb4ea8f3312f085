package dev.redoubt.protocol.control;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.ListenAddresses;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.Types;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A process's control port. The service is called on its one thread, and must not block. */
public final class ControlServer implements AutoCloseable {
  /** The field of {@code INFO server} that tells peers the port. */
  public static final String INFO_FIELD = "control_port";

  private static final int OFFSET_FROM_CLIENT_PORT = 10_000;
  private static final int ANY_FREE_PORT = 0;
  private static final int KEEP_ALIVE_SECONDS = 10;

  /** gRPC would print a stack trace for every stranger that connects. */
  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  private final EventLoopGroup loop;
  private final List<Server> listeners = new ArrayList<>();
  private final Settings settings;
  private final BindableService service;
  private final ControlPolicy policy;

  private ControlServer(
      Settings settings, BindableService service, ControlPolicy policy, EventLoopGroup loop) {
    this.loop = loop;
    this.policy = policy;
    this.settings = settings;
    this.service = service;
  }

  /** Starts the port on a thread of its own. */
  public static ControlServer start(
      Settings settings, int clientPort, BindableService service, ControlPolicy policy) {
    var threads = new DefaultThreadFactory("control", /* daemon= */ true);
    var loop = new MultiThreadIoEventLoopGroup(1, threads, NioIoHandler.newFactory());
    return start(settings, clientPort, service, policy, loop);
  }

  /**
   * Listens wherever the client port does, and records the port in {@code control-port}.
   *
   * @param loop one thread, which ends when the port closes
   * @throws StartupException if a port that the user chose cannot be had
   */
  public static ControlServer start(
      Settings settings,
      int clientPort,
      BindableService service,
      ControlPolicy policy,
      EventLoopGroup loop) {
    GRPC_LOG.setLevel(Level.SEVERE);
    var server = new ControlServer(settings, service, policy, loop);
    int chosen = settings.get(CommonSettings.CONTROL_PORT);
    try {
      if (chosen != ANY_FREE_PORT) {
        server.listen(chosen);
      } else if (!server.tryToListen(clientPort + OFFSET_FROM_CLIENT_PORT)) {
        server.listen(ANY_FREE_PORT);
      }
    } catch (IOException e) {
      server.close();
      String cause = Throwables.getRootCause(e).getMessage();
      throw new StartupException("cannot listen on control-port " + chosen + ": " + cause, e);
    }
    settings.set(CommonSettings.CONTROL_PORT, server.port());
    return server;
  }

  public int port() {
    return listeners.getFirst().getPort();
  }

  /** Returns the thread that this process's outgoing calls share with the port. */
  public EventLoopGroup loop() {
    return loop;
  }

  @Override
  public void close() {
    stopListening();
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }

  private boolean tryToListen(int port) {
    if (port > Types.MAX_PORT) {
      return false;
    }
    try {
      listen(port);
      return true;
    } catch (IOException e) {
      stopListening();
      return false;
    }
  }

  private void listen(int port) throws IOException {
    for (InetAddress address : ListenAddresses.of(settings)) {
      listeners.add(
          NettyServerBuilder.forAddress(
                  new InetSocketAddress(address, listeners.isEmpty() ? port : port()))
              .channelType(NioServerSocketChannel.class)
              .bossEventLoopGroup(loop)
              .workerEventLoopGroup(loop)
              .directExecutor()
              // A fixed window spares the pings that would tune it.
              .flowControlWindow(NettyServerBuilder.DEFAULT_FLOW_CONTROL_WINDOW)
              .keepAliveTime(KEEP_ALIVE_SECONDS, SECONDS)
              .addService(service)
              .intercept(new ControlGuard(policy))
              .build()
              .start());
    }
  }

  private void stopListening() {
    listeners.forEach(Server::shutdownNow);
    listeners.clear();
  }
}
