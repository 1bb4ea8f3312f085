package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;

import dev.redoubt.protocol.auth.Credentials;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How a group is to be set up: by default, two replicas and three sentinels on loopback. Silence is
 * by default no fault, so each failover and each removal of a replica is the test's own.
 */
public final class Layout {

  private static final String JVM_OPTIONS = "JDK_JAVA_OPTIONS";

  private final Processes processes;

  /** A warm-up would only take the tests' time, since these nodes have no optimising compiler. */
  private final List<String> nodeOptions =
      new ArrayList<>(List.of("--sentinel-managed", "yes", "--replica-warm-up-delay", "-1"));

  private final List<String> sentinelLines = new ArrayList<>();

  private final Map<String, String> environment =
      new HashMap<>(Map.of(JVM_OPTIONS, Programs.QUICK_JVM));

  private Supplier<Host> hosts = () -> Host.LOOPBACK;
  private Function<Host, String> names = Host::address;
  private int replicas = 2;
  private int sentinels = 3;
  private boolean patient = true;
  private Credentials credentials = Credentials.NONE;

  Layout(Processes processes) {
    this.processes = processes;
  }

  public Layout replicas(int count) {
    replicas = count;
    return this;
  }

  /** A majority of them is the quorum. */
  public Layout sentinels(int count) {
    sentinels = count;
    return this;
  }

  /** Leaves the product's own timeouts in force, which a loaded machine may exceed. */
  public Layout defaultTimeouts() {
    patient = false;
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

  public Layout jvmOption(String option) {
    environment.merge(JVM_OPTIONS, " " + option, String::concat);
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
    if (patient) {
      lines.addFirst("sentinel down-after-milliseconds " + Group.NAME + " " + NEVER_MILLIS);
    }
    lines.addFirst(
        "sentinel monitor %s %s %s %d".formatted(Group.NAME, host, port, sentinels / 2 + 1));
    List<Server> watchers =
        Stream.generate(() -> processes.launchSentinel(hosts.get(), environment, lines))
            .limit(sentinels)
            .toList();
    var group = new Group(nodes, watchers);
    group.all().forEach(server -> server.signingInAs(credentials));
    return group.awaitReady();
  }

  private Server node(String... role) {
    List<String> options = new ArrayList<>(nodeOptions);
    if (patient) {
      options.addAll(0, List.of("--in-sync-timeout-milliseconds", NEVER_MILLIS));
    }
    options.addAll(List.of(role));
    return processes.launchNode(hosts.get(), environment, options);
  }
}
