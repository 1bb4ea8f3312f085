package dev.redoubt.it.support;

import dev.redoubt.protocol.auth.Credentials;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How a group is to be set up: by default, two replicas and three sentinels on loopback. */
public final class Layout {
  private static final int SENTINELS = 3;

  private final Processes processes;

  /** A warm-up would only take the tests' time, since these nodes have no optimising compiler. */
  private final List<String> nodeOptions =
      new ArrayList<>(List.of("--sentinel-managed", "yes", "--replica-warm-up-delay", "-1"));

  private final List<String> sentinelLines = new ArrayList<>();

  /** A group lives too briefly to repay the optimising compiler, which single nodes still use. */
  private final Map<String, String> environment =
      new HashMap<>(Map.of("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1"));

  private Supplier<Host> hosts = () -> Host.LOOPBACK;
  private Function<Host, String> names = Host::address;
  private int replicas = 2;
  private Credentials credentials = Credentials.NONE;

  Layout(Processes processes) {
    this.processes = processes;
  }

  public Layout replicas(int count) {
    replicas = count;
    return this;
  }

  public Layout on(Host shared) {
    hosts = () -> shared;
    return this;
  }

  /** Gives each process a host of its own. */
  public Layout on(Network network) {
    hosts = network::addHost;
    return nodeOptions("--protected-mode", "no").sentinelLines("protected-mode no");
  }

  /** Has the configuration call hosts by these names instead of their addresses. */
  public Layout naming(Function<Host, String> names) {
    this.names = names;
    return this;
  }

  public Layout nodeOptions(String... options) {
    nodeOptions.addAll(List.of(options));
    return this;
  }

  public Layout sentinelLines(String... lines) {
    sentinelLines.addAll(List.of(lines));
    return this;
  }

  /** What the test itself presents to every process. */
  public Layout signingInAs(Credentials given) {
    credentials = given;
    return this;
  }

  public Layout environment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** Returns once all have found each other and the replicas are in sync. */
  public Group start() {
    List<Server> nodes = new ArrayList<>(List.of(node()));
    String host = names.apply(nodes.getFirst().host());
    String port = String.valueOf(nodes.getFirst().port());
    for (int i = 0; i < replicas; i++) {
      nodes.add(node("--replicaof", host, port));
    }
    List<String> lines = new ArrayList<>(sentinelLines);
    lines.addFirst("sentinel monitor %s %s %s 2".formatted(Group.NAME, host, port));
    List<Server> sentinels =
        Stream.generate(() -> processes.launchSentinel(hosts.get(), environment, lines))
            .limit(SENTINELS)
            .toList();
    var group = new Group(nodes, sentinels);
    group.all().forEach(server -> server.signingInAs(credentials));
    return group.awaitReady();
  }

  private Server node(String... role) {
    List<String> options = new ArrayList<>(nodeOptions);
    options.addAll(List.of(role));
    return processes.launchNode(hosts.get(), environment, options);
  }
}
