package dev.redoubt.cli.service;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import dev.redoubt.server.warmup.WarmUp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/**
 * Takes a group through a failover inside one process, while the JVM notes the classes for its AOT
 * cache. A real failover would otherwise spend much of its pause loading and linking them, and the
 * first use of a common command or of background work would hold clients up for milliseconds. The
 * members' folders go in the working directory.
 */
@Command(name = "rehearse", hidden = true)
public final class Rehearsal implements Callable<Integer> {
  private static final String HOST = "127.0.0.1";
  private static final String GROUP = "rehearsal";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  /** What starts the JVM in which the tools rehearse on this group. */
  @Parameters(arity = "1..*")
  List<String> toolsLauncher = List.of();

  private final Path folder = Path.of("").toAbsolutePath();

  /** It keeps the machine's other users out. */
  private final String password = UUID.randomUUID().toString();

  private final List<Service> members = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    ServiceProcess.run(this::startNodeAfterRehearsing, List.of());
    return ExitCode.OK;
  }

  private Service startNodeAfterRehearsing() {
    try {
      rehearse();
      rehearseChores();
      WarmUp.sample();
      return Node.start(arguments());
    } catch (IOException | InterruptedException | TimeoutException e) {
      throw new IllegalStateException("The rehearsal failed", e);
    } finally {
      members.reversed().forEach(Service::close);
    }
  }

  private void rehearse() throws IOException, InterruptedException, TimeoutException {
    int primary = keep(Node.start(arguments())).port();
    String upstream = HOST + " " + primary;
    int replica =
        keep(Node.start(arguments("--replicaof", upstream, "--masterauth", password))).port();
    Path config = folder.resolve("sentinel.conf");
    Files.write(
        config,
        List.of(
            "sentinel monitor %s %s 2".formatted(GROUP, upstream),
            "sentinel auth-pass %s %s".formatted(GROUP, password)));
    keep(Sentinel.start(sentinelArguments(config)));
    int sentinel = keep(Sentinel.start(sentinelArguments(config))).port();

    await(sentinel, reply -> !reply.elements().isEmpty(), "SENTINEL", "SENTINELS", GROUP);
    await(sentinel, reply -> !reply.isError(), "SENTINEL", "FAILOVER", GROUP);
    await(replica, reply -> !reply.isError(), "EVAL", "return redis.call('set', 'k', 1)", "0");
    await(
        sentinel,
        reply -> reply.texts().contains(String.valueOf(replica)),
        "SENTINEL",
        "GET-MASTER-ADDR-BY-NAME",
        GROUP);
    rehearseTools(replica, sentinel);
  }

  /** Nine keys in ten expire, which leaves their pages worth compacting. */
  private void rehearseChores() throws IOException, InterruptedException, TimeoutException {
    int node = keep(Node.start(arguments("--active-defrag-ignore-bytes", "1"))).port();
    String fill = "for i = 1, 20000 do redis.call('psetex', i, i % 10 > 0 and 1 or 99999, i) end";
    await(node, reply -> !reply.isError(), "EVAL", fill, "0");
    await(node, reply -> !reply.text().contains("active_defrag_hits:0"), "INFO", "stats");
  }

  private void rehearseTools(int primary, int sentinel) throws IOException, InterruptedException {
    var command = new ArrayList<>(toolsLauncher);
    command.addAll(List.of("rehearse-tools", String.valueOf(primary), String.valueOf(sentinel)));
    var builder = new ProcessBuilder(command).inheritIO();
    builder.environment().put("REDOUBT_PASSWORD", password);
    builder.environment().put("REDOUBT_SENTINEL_PASSWORD", password);
    if (builder.start().waitFor() != ExitCode.OK) {
      throw new IOException("The tools' rehearsal failed");
    }
  }

  private <T extends Service> T keep(T member) {
    members.add(member);
    return member;
  }

  private List<String> sentinelArguments(Path config) throws IOException {
    List<String> arguments = arguments();
    arguments.addFirst(config.toString());
    return arguments;
  }

  private List<String> arguments(String... more) throws IOException {
    String dir = Files.createTempDirectory(folder, "member").toString();
    var arguments = new ArrayList<>(List.of("--bind", HOST, "--port", "any", "--dir", dir));
    arguments.addAll(List.of("--requirepass", password));
    arguments.addAll(List.of(more));
    return arguments;
  }

  private void await(int port, Predicate<RespValue> isGood, String... request)
      throws IOException, InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try (RespClient client = RespClient.connect(new Endpoint(HOST, port), PATIENCE)) {
      client.call("AUTH", password);
      while (!isGood.test(client.call(request))) {
        if (System.nanoTime() - deadline > 0) {
          throw new TimeoutException(String.join(" ", request));
        }
        Thread.sleep(POLL_INTERVAL);
      }
    }
  }
}
