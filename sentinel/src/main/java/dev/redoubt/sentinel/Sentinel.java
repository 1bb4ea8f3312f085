package dev.redoubt.sentinel;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.control.ControlServer;
import dev.redoubt.protocol.logging.Logging;
import dev.redoubt.sentinel.api.ClientPort;
import dev.redoubt.sentinel.config.GroupConfig;
import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.sentinel.net.GroupDriver;
import dev.redoubt.sentinel.net.Listeners;
import dev.redoubt.sentinel.net.Surroundings;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running sentinel. */
public final class Sentinel implements Service {
  private static final Logger log = LoggerFactory.getLogger(Sentinel.class);

  private final EventLoop loop =
      new MultiThreadIoEventLoopGroup(
              1, new DefaultThreadFactory("sentinel"), NioIoHandler.newFactory())
          .next();
  private final CountDownLatch shutdown = new CountDownLatch(1);
  private final List<GroupDriver> groups = new ArrayList<>();
  private @Nullable ControlServer controlPort;
  private int port;

  private Sentinel() {}

  /**
   * Starts a sentinel with the arguments of {@code redis-sentinel}.
   *
   * @throws StartupException for a cause that the user can mend
   */
  public static Sentinel start(List<String> arguments) {
    Settings settings = CommonSettings.loadForSentinel(arguments);
    var config = new SentinelConfig(settings);
    Logging.start(settings);
    var sentinel = new Sentinel();
    try {
      sentinel.open(settings, config);
    } catch (RuntimeException e) {
      sentinel.close();
      throw e instanceof UncheckedIOException
          ? new StartupException("dir: " + e.getMessage(), e)
          : e;
    }
    return sentinel;
  }

  public int port() {
    return port;
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    shutdown.await();
  }

  @Override
  public synchronized void close() {
    if (loop.isShuttingDown()) {
      return;
    }
    loop.submit(() -> groups.forEach(GroupDriver::close)).syncUninterruptibly();
    if (controlPort != null) {
      controlPort.close();
    }
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    shutdown.countDown();
  }

  private void open(Settings settings, SentinelConfig config) {
    if (!config.ignored().isEmpty()) {
      log.info(
          "These sentinel options have no effect in Redoubt: {}",
          String.join(", ", config.ignored()));
    }
    var clients = new ClientPort(settings, loop, shutdown::countDown);
    port = clients.bind();
    var listeners = new Listeners();
    controlPort = ControlServer.start(settings, port, listeners);
    var around =
        new Surroundings(
            loop,
            controlPort.loop(),
            listeners,
            config.announced(port),
            config.peerPassword(),
            makeStateFolder(settings, port),
            clients::publish,
            clients::retryHeldRequests);
    loop.submit(() -> watch(config.groups(), around, clients)).syncUninterruptibly();
    log.info("Ready to accept connections on port {} (control port {})", port, controlPort.port());
  }

  private void watch(List<GroupConfig> configs, Surroundings around, ClientPort clients) {
    configs.forEach(config -> groups.add(new GroupDriver(config, around)));
    clients.serve(groups.stream().map(GroupDriver::monitor).toList());
  }

  /** The port is in its name because stock config files all share one {@code dir}. */
  private static Path makeStateFolder(Settings settings, int port) {
    Path folder = settings.get(CommonSettings.DIR).resolve("redoubt-sentinel-" + port);
    try {
      return Files.createDirectories(folder);
    } catch (IOException e) {
      throw new StartupException("dir: cannot create " + folder, e);
    }
  }
}
