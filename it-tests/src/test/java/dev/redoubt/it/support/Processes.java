package dev.redoubt.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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
  private static final int SHOWN_OUTPUT_CHARS = 10_000;

  private final List<Child> children = new ArrayList<>();
  private final List<Path> workspaces = new ArrayList<>();
  private boolean sharedByClass;

  /** A node that is ready, with {@code options} as for redis-server. */
  public Server node(String... options) {
    return launchNode(options).awaitReady();
  }

  /** A node whose JVM also gets {@code jvmOptions}. */
  public Server nodeOnJvm(String jvmOptions) {
    List<String> program =
        List.of("env", "JDK_JAVA_OPTIONS=" + jvmOptions, Programs.redoubt(), "server");
    return launch(newFolder(), program).awaitReady();
  }

  /** A sentinel that is ready, with these lines in its sentinel.conf. */
  public Server sentinel(String... configLines) {
    return launchSentinel(configLines).awaitReady();
  }

  /** Real Redis, for a test marked {@link NeedsPeers}. */
  public Server redis(String... options) {
    return launch(newFolder(), List.of(Programs.peer("redis-server")), options).awaitReady();
  }

  /** Real Valkey, for a test marked {@link NeedsPeers}. */
  public Server valkey(String... options) {
    return launch(newFolder(), List.of(Programs.peer("valkey-server")), options).awaitReady();
  }

  /** A primary, its replicas and three sentinels, which have all found each other. */
  public Group group(int replicas, String... sentinelConfigLines) {
    List<Server> nodes = new ArrayList<>(List.of(launchNode("--sentinel-managed", "yes")));
    String port = String.valueOf(nodes.getFirst().port());
    for (int i = 0; i < replicas; i++) {
      nodes.add(launchNode("--sentinel-managed", "yes", "--replicaof", Server.HOST, port));
    }
    String monitor = "sentinel monitor %s %s %s 2".formatted(Group.NAME, Server.HOST, port);
    String config = monitor + "\n" + String.join("\n", sentinelConfigLines);
    return new Group(nodes, Stream.generate(() -> launchSentinel(config)).limit(3).toList())
        .awaitReady();
  }

  /** Any program, such as {@link Programs#redoubt}. Nothing is awaited. */
  public Child run(String... command) {
    return adopt(new Child(List.of(command), newFolder()));
  }

  private Server launchNode(String... options) {
    return launch(newFolder(), List.of(Programs.redoubt(), "server"), options);
  }

  private Server launchSentinel(String... configLines) {
    Path folder = newFolder();
    try {
      Files.write(folder.resolve("sentinel.conf"), List.of(configLines), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return launch(folder, List.of(Programs.redoubt(), "sentinel", "sentinel.conf"));
  }

  private Server launch(Path folder, List<String> program, String... options) {
    int port = FreePorts.next();
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of("--bind", Server.HOST, "--port", String.valueOf(port)));
    command.addAll(List.of(options));
    return adopt(new Server(command, folder, port));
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
    children.clear();
    for (Path workspace : workspaces) {
      MoreFiles.deleteRecursively(workspace, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    workspaces.clear();
  }
}
