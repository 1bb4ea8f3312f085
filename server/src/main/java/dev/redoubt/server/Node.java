package dev.redoubt.server;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.config.Ports;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.logging.Logging;
import dev.redoubt.protocol.net.ClientListeners;
import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.command.admin.ServerCommands;
import dev.redoubt.server.command.transfer.DumpCommands;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.disk.DiskCommands;
import dev.redoubt.server.disk.Drive;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.group.GroupMember;
import dev.redoubt.server.introspection.Introspection;
import dev.redoubt.server.memory.MemoryKeeper;
import dev.redoubt.server.net.ClientLoops;
import dev.redoubt.server.net.ClientPort;
import dev.redoubt.server.net.ClientTransport;
import dev.redoubt.server.persistence.Snapshots;
import dev.redoubt.server.pubsub.Broker;
import dev.redoubt.server.pubsub.Notifier;
import dev.redoubt.server.pubsub.PubSubCommands;
import dev.redoubt.server.replication.Replication;
import dev.redoubt.server.scripting.Scripting;
import dev.redoubt.server.storage.EncodingLimits;
import dev.redoubt.server.tracking.TrackingCommands;
import dev.redoubt.server.warmup.WarmUp;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running data node. */
public final class Node implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** Commands run one at a time, so more loops than this would only wait for each other. */
  private static final int MAX_DEFAULT_LOOPS = 8;

  /** An old log may hold scripts, and they recurse. */
  private static final long LOADER_STACK_BYTES = 64L * 1024 * 1024;

  private static final long SAVE_RETRY_SECONDS = 5;

  private final Settings settings;
  private final ClientLoops loops;
  private final Engine engine;
  private final Replication replication;
  private @Nullable GroupMember group;
  private @Nullable ClientPort clientPort;
  private final Shutdown shutdown;
  private final WarmUp warmUp;
  private final CountDownLatch closeRequested = new CountDownLatch(1);
  private final CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();
  private final Thread loader =
      new Thread(null, this::loadInBackground, "loader", LOADER_STACK_BYTES);
  private volatile @Nullable StartupException loadFailure;
  private boolean closed;

  private Node(Settings settings, Drive drive) {
    this.settings = settings;
    ClientTransport transport = ClientTransport.choose(settings.get(NodeSettings.IO_URING));
    loops = new ClientLoops(loopCount(settings), transport);
    engine = new Engine(settings, loops.next());
    loops.start(engine, "clients");
    followEncodingLimits(engine.keyspace().limits());
    DataCommands.declare(engine.commands());
    DumpCommands.declare(engine);
    Scripting.install(engine);
    ServerCommands.declare(engine);
    Broker broker = new Broker();
    PubSubCommands.declare(engine, broker);
    Notifier.start(engine, broker);
    TrackingCommands.declare(engine);
    Introspection.declare(engine);
    Snapshots snapshots = new Snapshots(engine);
    MemoryKeeper.install(engine, Path.of("/"), snapshots::isBehind);
    replication = new Replication(engine, snapshots, drive);
    DiskCommands.declare(engine, replication.disk());
    shutdown = new Shutdown(engine, replication, closeRequested::countDown);
    warmUp = new WarmUp(engine, transport);
  }

  /**
   * Takes the arguments of redis-server, and returns once the data is loaded.
   *
   * @throws dev.redoubt.protocol.StartupException if the user has something to mend
   */
  public static Node start(List<String> arguments) {
    return start(arguments, new Drive());
  }

  static Node start(List<String> arguments, Drive drive) {
    Node node = launch(NodeSettings.load(arguments), drive);
    Uninterruptibles.joinUninterruptibly(node.loader);
    StartupException failure = node.loadFailure;
    if (failure != null) {
      node.close();
      throw failure;
    }
    return node;
  }

  /** As {@link #start}, but returns once the ports are open. The data may still be loading. */
  public static Node launch(Settings settings) {
    return launch(settings, new Drive());
  }

  static Node launch(Settings settings, Drive drive) {
    Logging.start(settings);
    Node node = new Node(settings, drive);
    try {
      node.serve();
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
    return node;
  }

  private void serve() {
    engine.gate().tls().start();
    engine.access().start();
    engine.commands().rename(settings);
    boolean loadsQuickly = replication.disk().open();
    group = new GroupMember(engine, replication, loops.next());
    if (loadsQuickly) {
      load();
    }
    clientPort = new ClientPort(engine, loops);
    replication.start();
    engine.housekeeping().start();
    group.start();
    if (loadsQuickly) {
      announce();
    } else {
      LOG.info(
          "Loading the data, and answering LOADING on {} meanwhile",
          ClientListeners.describe(settings));
      loader.start();
    }
  }

  private void load() {
    replication.disk().load(replication::endLoading);
  }

  private void loadInBackground() {
    try {
      load();
      if (!engine.isStopping()) {
        announce();
      }
    } catch (StartupException e) {
      loadFailure = e;
      closeRequested.countDown();
    } catch (RuntimeException | Error e) {
      throw Halt.after("loading", e);
    }
  }

  private void announce() {
    LOG.info("Ready to accept connections on {}", ClientListeners.describe(settings));
    ready.complete(null);
  }

  @Override
  public void whenReady(Runnable action) {
    var _ = ready.thenRun(action);
  }

  Engine engine() {
    return engine;
  }

  @Override
  public Gate gate() {
    return engine.gate();
  }

  @Override
  public String info() {
    return engine.call(() -> engine.info().render(List.of("everything")));
  }

  @Override
  public Optional<String> whyNotReady() {
    return engine.isStopping()
        ? Optional.of("This node is stopping.")
        : engine.call(() -> Fitness.problem(engine.availability(), replication));
  }

  public int port() {
    return Ports.main(settings);
  }

  CommandTable commands() {
    return engine.commands();
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    closeRequested.await();
    StartupException failure = loadFailure;
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * With no log, only a last snapshot keeps the data, so the node serves on until one is saved.
   * With a log it closes its ports first, so that a replica can take over while it saves.
   */
  @Override
  public void prepareToClose() throws InterruptedException {
    while (closeRequested.getCount() > 0
        && !replication.durability().isOn()
        && replication.disk().savesOnShutdown()) {
      CountDownLatch begun = new CountDownLatch(1);
      engine
          .housekeeping()
          .once(
              () -> {
                begun.countDown();
                shutdown.attempt();
              });
      // Only closing ends a script that runs for ever.
      if (!begun.await(SAVE_RETRY_SECONDS, TimeUnit.SECONDS)) {
        return;
      }

      var _ = closeRequested.await(SAVE_RETRY_SECONDS, TimeUnit.SECONDS);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (group != null) {
      group.close();
    }
    engine.beginStopping();
    warmUp.close();
    Uninterruptibles.joinUninterruptibly(loader);
    if (clientPort != null) {
      clientPort.close();
    }
    engine.gate().tls().close();
    loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    // A node that never opened its port has nothing that its files lack.
    replication.close(clientPort != null && !shutdown.isDecided());
    closeRequested.countDown();
  }

  private static int loopCount(Settings settings) {
    int chosen = settings.get(NodeSettings.IO_THREADS);
    int cores = Runtime.getRuntime().availableProcessors();
    return chosen > 0 ? chosen : Math.clamp(cores / 2, 1, MAX_DEFAULT_LOOPS);
  }

  private void followEncodingLimits(EncodingLimits limits) {
    settings.watch(NodeSettings.HASH_MAX_LISTPACK_ENTRIES, n -> limits.hashMaxListpackEntries = n);
    settings.watch(NodeSettings.HASH_MAX_LISTPACK_VALUE, n -> limits.hashMaxListpackValue = n);
    settings.watch(NodeSettings.SET_MAX_INTSET_ENTRIES, n -> limits.setMaxIntsetEntries = n);
    settings.watch(NodeSettings.SET_MAX_LISTPACK_ENTRIES, n -> limits.setMaxListpackEntries = n);
    settings.watch(NodeSettings.SET_MAX_LISTPACK_VALUE, n -> limits.setMaxListpackValue = n);
    settings.watch(NodeSettings.ZSET_MAX_LISTPACK_ENTRIES, n -> limits.zsetMaxListpackEntries = n);
    settings.watch(NodeSettings.ZSET_MAX_LISTPACK_VALUE, n -> limits.zsetMaxListpackValue = n);
    settings.watch(NodeSettings.HLL_SPARSE_MAX_BYTES, n -> limits.hllSparseMaxBytes = n);
    settings.watch(NodeSettings.LIST_MAX_LISTPACK_SIZE, n -> limits.listMaxListpackSize = n);
    settings.watch(NodeSettings.STREAM_NODE_MAX_BYTES, n -> limits.streamNodeMaxBytes = n);
    settings.watch(NodeSettings.STREAM_NODE_MAX_ENTRIES, n -> limits.streamNodeMaxEntries = n);
  }
}
