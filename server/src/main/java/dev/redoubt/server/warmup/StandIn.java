package dev.redoubt.server.warmup;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Ports;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.command.admin.ServerCommands;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.net.ClientLoops;
import dev.redoubt.server.net.ClientPort;
import dev.redoubt.server.net.ClientTransport;
import dev.redoubt.server.pubsub.Broker;
import dev.redoubt.server.pubsub.PubSubCommands;
import dev.redoubt.server.scripting.Scripting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** A second engine in this process, with no files and no group, behind a port on loopback. */
final class StandIn implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** It keeps the machine's other users out. */
  private final String password = UUID.randomUUID().toString();

  private final ClientLoops loops;
  private final Engine engine;
  private final ClientPort port;

  StandIn(ClientTransport transport) {
    List<String> arguments =
        List.of("--bind", HOST, "--port", "any", "--requirepass", password, "--maxclients", "32");
    loops = new ClientLoops(1, transport);
    engine = new Engine(NodeSettings.load(arguments), loops.next());
    loops.start(engine, "stand-in");
    try {
      DataCommands.declare(engine.commands());
      Scripting.install(engine);
      ServerCommands.declare(engine);
      PubSubCommands.declare(engine, new Broker());
      engine.access().start();
      engine.housekeeping().start();
      port = new ClientPort(engine, loops);
    } catch (RuntimeException e) {
      stopLoops();
      throw e;
    }
  }

  /** A primary in a group encodes its writes for a log, and asks before it sends a reply. */
  void actAsMember(boolean isMember) {
    engine.run(
        () -> {
          if (isMember) {
            engine.journal().attach(_ -> {}, engine.journal().offset());
          } else {
            engine.journal().detach();
          }
          engine.outbox().setGate(isMember ? (_, _) -> true : null);
        });
  }

  RespClient connect() throws IOException {
    RespClient client =
        RespClient.connect(new Endpoint(HOST, Ports.main(engine.settings())), PATIENCE);
    client.call("AUTH", password);
    return client;
  }

  void closePort() {
    port.stopListening();
  }

  @Override
  public void close() {
    port.close();
    stopLoops();
    engine.run(
        () -> {
          engine.deleteAllData();
          while (engine.keyspace().reclaimSome()) {}
          engine.keyspace().purge();
        });
  }

  private void stopLoops() {
    loops.shutdownGracefully(0, PATIENCE.toSeconds(), TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
