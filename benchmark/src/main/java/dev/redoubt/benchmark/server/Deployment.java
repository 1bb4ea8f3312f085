package dev.redoubt.benchmark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.Endpoint;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Processes of one product, which end together. All get their defaults, but no persistence. */
public final class Deployment implements AutoCloseable {
  private static final int REPLICAS = 2;
  private static final int SENTINELS = 3;
  private static final String GROUP = "benchmark";

  private final Machine machine;
  private final Product product;
  private final Path folder;
  private final List<Process> processes = new ArrayList<>();

  Deployment(Machine machine, Product product, Path folder) {
    this.machine = machine;
    this.product = product;
    this.folder = folder;
  }

  /** A server on the cores that are measured. */
  public Server server() throws IOException {
    return node(machine.serverCpus(), List.of());
  }

  /** The same, which also listens for TLS on the port that its {@code tls-port} gives. */
  public Server serverWithTls() throws IOException {
    return node(
        machine.serverCpus(),
        List.of(
            "tls-port " + machine.freePort(),
            "tls-auth-clients no",
            "tls-cert-file \"" + machine.certificate() + "\"",
            "tls-key-file \"" + machine.key() + "\""));
  }

  /** A primary on the measured cores, once its replicas are in step. */
  public Server group() throws IOException {
    List<String> managed = product.isRedoubt() ? List.of("sentinel-managed yes") : List.of();
    Server primary = node(machine.serverCpus(), managed);
    List<Server> replicas = new ArrayList<>();
    for (int i = 0; i < REPLICAS; i++) {
      List<String> settings = new ArrayList<>(managed);
      settings.add("replicaof " + address(primary));
      replicas.add(node(machine.otherCpus(), settings));
    }
    if (product.isRedoubt()) {
      watch(primary);
    }
    for (Server replica : replicas) {
      awaitLink(replica);
    }
    return primary;
  }

  private void watch(Server primary) throws IOException {
    List<String> monitor = List.of("sentinel monitor %s %s 2".formatted(GROUP, address(primary)));
    List<Server> sentinels = new ArrayList<>();
    for (int i = 0; i < SENTINELS; i++) {
      sentinels.add(launch(machine.otherCpus(), "sentinel", monitor, List.of()));
    }
    for (Server sentinel : sentinels) {
      Server.await(
          "the replicas to be in sync",
          () -> {
            List<String> fields = sentinel.call("SENTINEL", "MASTER", GROUP).texts();
            return Collections.indexOfSubList(fields, List.of("num-in-sync", "" + REPLICAS)) >= 0;
          });
    }
  }

  /** A primary on the other cores, with {@code replica} following it. */
  public Server primaryFor(Server replica) throws IOException {
    Server primary = node(machine.otherCpus(), List.of());
    replica.call("REPLICAOF", Machine.HOST, "" + primary.endpoint().port());
    awaitLink(replica);
    return primary;
  }

  /** Once {@code replica} has all that {@code primary} wrote, it takes its place. */
  public void promote(Server replica, Server primary) throws IOException {
    long written = offset(primary);
    Server.await("the replica to catch up", () -> offset(replica) >= written);
    ProcessHandle.of(primary.pid()).ifPresent(Machine::kill);
    replica.call("REPLICAOF", "NO", "ONE");
  }

  private static long offset(Server node) throws IOException {
    return Long.parseLong(node.info("replication", "master_repl_offset"));
  }

  private static void awaitLink(Server replica) throws IOException {
    Server.await(
        "a replica's link", () -> replica.info("replication", "master_link_status").equals("up"));
  }

  private static String address(Server server) {
    return Machine.HOST + " " + server.endpoint().port();
  }

  private Server node(String cpus, List<String> settings) throws IOException {
    List<String> lines =
        new ArrayList<>(List.of("save \"\"", "appendonly no", "repl-diskless-sync-delay 0"));
    lines.addAll(settings);
    return launch(cpus, "server", lines, product.arguments());
  }

  private Server launch(String cpus, String kind, List<String> settings, List<String> arguments)
      throws IOException {
    int port = machine.freePort();
    Path home = Files.createDirectory(folder.resolve(kind + "-" + port));
    List<String> lines = new ArrayList<>(List.of("bind " + Machine.HOST, "port " + port));
    lines.addAll(settings);
    List<String> command =
        new ArrayList<>(
            List.of("taskset", "-c", cpus, product.program().toAbsolutePath().toString()));
    if (product.isRedoubt()) {
      command.add(kind);
    }
    command.add(Files.write(home.resolve(kind + ".conf"), lines).toString());
    command.addAll(arguments);
    Path log = home.resolve("output.log");
    Process process =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Server server = new Server(new Endpoint(Machine.HOST, port), process.pid());
    processes.add(process);
    Server.await(product.name() + " to start", () -> isReady(server, process, log));
    return server;
  }

  private boolean isReady(Server server, Process process, Path log) throws IOException {
    if (!process.isAlive()) {
      throw new IOException(
          product.name() + " exited: " + new String(Files.readAllBytes(log), UTF_8).strip());
    }
    try {
      // It is about to be emptied and timed, so it must be the process that was started.
      if (!server.info("server", "process_id").equals("" + server.pid())) {
        throw new IOException(
            "another process than " + product.program() + " answers on " + server.endpoint());
      }
      return !server.info("persistence", "loading").equals("1");
    } catch (ConnectException _) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    processes.forEach(process -> Machine.kill(process.toHandle()));
    Machine.delete(folder);
  }
}
