package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts processes, each on a free port and in a folder of its own, and removes all trace of them
 * afterwards. When a test fails, what they printed is shown.
 *
 * {@snippet :
 * @RegisterExtension final Processes processes = new Processes();
 *
 * Server primary = processes.node();
 * Server replica = processes.node("--replicaof", Server.HOST, "" + primary.port());
 * }
 *
 * <p>In a static field it keeps its processes until the class's last test has run.
 */
public final class Processes implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private static final int SHOWN_OUTPUT_CHARS = Integer.getInteger("output.chars", 10_000);

  private final List<Child> children = new ArrayList<>();
  private final List<Path> workspaces = new ArrayList<>();
  private final List<Network> networks = new ArrayList<>();
  private boolean sharedByClass;

  /** A node that is ready, with {@code options} as for redis-server. */
  public Server node(String... options) {
    return launchNode(Host.LOOPBACK, Map.of(), List.of(options)).awaitReady();
  }

  /** As {@link #node}, but cheaper for a test that asks little of it. */
  public Server quickNode(String... options) {
    List<String> all = new ArrayList<>(List.of("--replica-warm-up-delay", "-1"));
    all.addAll(List.of(options));
    return nodeOnJvm(Programs.QUICK_JVM, all.toArray(String[]::new));
  }

  /** A node whose JVM also gets {@code jvmOptions}. */
  public Server nodeOnJvm(String jvmOptions, String... options) {
    return launchNode(Host.LOOPBACK, Map.of("JDK_JAVA_OPTIONS", jvmOptions), List.of(options))
        .awaitReady();
  }

  /** A sentinel that is ready, with these lines in its sentinel.conf. */
  public Server sentinel(String... configLines) {
    return launchSentinel(Host.LOOPBACK, Map.of(), List.of(configLines)).awaitReady();
  }

  /** Real Redis, for a test marked {@link NeedsPeers}. */
  public Server redis(String... options) {
    return peer("redis-server", options);
  }

  /** Real Redis Sentinel, for a test marked {@link NeedsPeers}. */
  public Server redisSentinel(String... configLines) {
    List<String> program = List.of(Programs.peer("redis-sentinel"), "sentinel.conf");
    return launch(Host.LOOPBACK, Map.of(), sentinelFolder(List.of(configLines)), program, List.of())
        .awaitReady();
  }

  /** Real Valkey, for a test marked {@link NeedsPeers}. */
  public Server valkey(String... options) {
    return peer("valkey-server", options);
  }

  /** A primary, its replicas and three sentinels, which have all found each other. */
  public Group group(int replicas, String... sentinelConfigLines) {
    return layout().replicas(replicas).sentinelLines(sentinelConfigLines).start();
  }

  /** The beginning of a group that needs more than {@link #group} offers. */
  public Layout layout() {
    return new Layout(this);
  }

  /** A new network, which goes when the processes do. */
  public Network network() {
    networks.add(Network.open());
    return networks.getLast();
  }

  /** Any program, such as {@link Programs#redoubt}. Nothing is awaited. */
  public Child run(String... command) {
    return run(Host.LOOPBACK, List.of(command));
  }

  public Child run(Host host, List<String> command) {
    return adopt(new Child(host, Map.of(), command, newFolder()));
  }

  private Server peer(String name, String... options) {
    List<String> program = List.of(Programs.peer(name));
    return launch(Host.LOOPBACK, Map.of(), newFolder(), program, List.of(options)).awaitReady();
  }

  Server launchNode(Host host, Map<String, String> environment, List<String> options) {
    return launch(host, environment, newFolder(), List.of(Programs.redoubt(), "server"), options);
  }

  Server launchSentinel(Host host, Map<String, String> environment, List<String> configLines) {
    List<String> program = List.of(Programs.redoubt(), "sentinel", "sentinel.conf");
    return launch(host, environment, sentinelFolder(configLines), program, List.of());
  }

  private Path sentinelFolder(List<String> configLines) {
    Path folder = newFolder();
    try {
      Files.write(folder.resolve("sentinel.conf"), configLines, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return folder;
  }

  private Server launch(
      Host host,
      Map<String, String> environment,
      Path folder,
      List<String> program,
      List<String> options) {
    int port = FreePorts.next();
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of("--bind", host.bindAddress()));
    command.addAll(host.portOptions(port));
    command.addAll(options);
    return adopt(new Server(host, environment, command, folder, port));
  }

  private <T extends Child> T adopt(T child) {
    children.add(child);
    return child;
  }

  private Path newFolder() {
    try {
      workspaces.add(Files.createTempDirectory("redoubt-it-"));
      return Files.createDirectory(workspaces.getLast().resolve("process"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    sharedByClass = true;
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    showOutputIfFailed(context);
    if (!sharedByClass) {
      removeAll();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    showOutputIfFailed(context);
    removeAll();
  }

  private void showOutputIfFailed(ExtensionContext context) {
    if (context.getExecutionException().isEmpty()) {
      return;
    }
    for (Child child : children) {
      String output = child.output();
      System.err.printf(
          "--- %s%n%s%n",
          child, output.substring(Math.max(0, output.length() - SHOWN_OUTPUT_CHARS)));
    }
  }

  private void removeAll() throws IOException {
    children.forEach(Child::killWithDescendants);
    children.forEach(Child::awaitExit);
    children.clear();
    for (Network network : networks) {
      network.close();
    }
    networks.clear();
    for (Path workspace : workspaces) {
      // A script that a sentinel began as it was killed may still write there.
      eventually(workspace + " is deleted")
          .untilAsserted(
              () -> MoreFiles.deleteRecursively(workspace, RecursiveDeleteOption.ALLOW_INSECURE));
    }
    workspaces.clear();
  }
}
