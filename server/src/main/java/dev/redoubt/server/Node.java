package dev.redoubt.server;

import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.logging.Logging;
import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.command.admin.ServerCommands;
import dev.redoubt.server.command.transfer.DumpCommands;
import dev.redoubt.server.config.NodeSettings;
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
import java.nio.file.Path;
import java.util.List;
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

  private final Settings settings;
  private final ClientLoops loops;
  private final Engine engine;
  private final Replication replication;
  private @Nullable GroupMember group;
  private @Nullable ClientPort clientPort;
  private final CountDownLatch shutdown = new CountDownLatch(1);

  private Node(Settings settings) {
    this.settings = settings;
    loops =
        new ClientLoops(
            loopCount(settings), ClientTransport.choose(settings.get(NodeSettings.IO_URING)));
    engine = new Engine(settings, loops.next());
    loops.start(engine);
    followEncodingLimits(engine.keyspace().limits());
    DataCommands.declare(engine.commands());
    DumpCommands.declare(engine);
    Scripting.install(engine);
    ServerCommands.declare(engine, shutdown::countDown);
    Broker broker = new Broker();
    PubSubCommands.declare(engine, broker);
    Notifier.start(engine, broker);
    TrackingCommands.declare(engine);
    Introspection.declare(engine);
    MemoryKeeper.install(engine, Path.of("/"));
    replication = new Replication(engine, new Snapshots(engine));
  }

  /**
   * Takes the arguments of redis-server.
   *
   * @throws dev.redoubt.protocol.StartupException if the user has something to mend
   */
  public static Node start(List<String> arguments) {
    Settings settings = NodeSettings.load(arguments);
    Logging.start(settings);
    Node node = new Node(settings);
    try {
      node.serve();
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
    return node;
  }

  private void serve() {
    engine.access().start();
    group = new GroupMember(engine, replication, loops.next());
    clientPort = new ClientPort(engine, loops);
    settings.set(CommonSettings.PORT, clientPort.port());
    replication.start();
    engine.housekeeping().start();
    group.start();
    LOG.info("Ready to accept connections on port {}", port());
  }

  public int port() {
    return settings.get(CommonSettings.PORT);
  }

  CommandTable commands() {
    return engine.commands();
  }

  @Override
  public void awaitShutdown() throws InterruptedException {
    shutdown.await();
  }

  @Override
  public void close() {
    if (group != null) {
      group.close();
    }
    engine.beginStopping();
    if (clientPort != null && !loops.isShuttingDown()) {
      clientPort.close();
    }
    loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    replication.close();
    shutdown.countDown();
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
