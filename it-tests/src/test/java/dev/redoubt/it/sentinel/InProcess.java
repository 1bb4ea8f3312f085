package dev.redoubt.it.sentinel;

import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Nodes and sentinels in this JVM, for tests that need many, or need no process to fail. */
public final class InProcess implements AutoCloseable {
  private final List<Service> members = new ArrayList<>();
  private final Path folder;

  public InProcess(Path folder) {
    this.folder = folder;
  }

  public Node node(String... options) throws IOException {
    List<String> arguments = arguments(Files.createTempDirectory(folder, "node"));
    arguments.addAll(List.of("--io-threads", "1", "--save", "", "--replica-warm-up-delay", "-1"));
    arguments.addAll(List.of("--in-sync-timeout-milliseconds", Patience.NEVER_MILLIS));
    arguments.addAll(List.of(options));
    return keep(Node.start(arguments));
  }

  Node replicaOf(Node primary) throws IOException {
    return node("--replicaof", HOST, String.valueOf(primary.port()));
  }

  public Sentinel sentinel(List<String> lines) throws IOException {
    List<String> arguments = arguments(folder);
    arguments.addFirst(Files.write(Files.createTempFile(folder, "", ".conf"), lines).toString());
    return keep(Sentinel.start(arguments));
  }

  /** Returns the lines for a group whose primary is down only once it refuses connections. */
  public static List<String> monitor(String group, Node primary, int quorum) {
    return List.of(
        "sentinel monitor %s %s %d %d".formatted(group, HOST, primary.port(), quorum),
        "sentinel down-after-milliseconds " + group + " " + Patience.NEVER_MILLIS);
  }

  public static RespClient connect(int port) throws IOException {
    return RespClient.connect(new Endpoint(HOST, port), Patience.TIMEOUT);
  }

  /** Sends a command whose words are separated by spaces. */
  public static RespValue call(int port, String command) {
    try (RespClient client = connect(port)) {
      return client.call(command.split(" ", -1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Map<String, String> fields(Sentinel sentinel, String group) {
    return Group.fields(call(sentinel.port(), "SENTINEL MASTER " + group));
  }

  static void awaitField(Sentinel sentinel, String group, String field, Object value) {
    eventually(group + " shows " + field)
        .untilAsserted(
            () -> assertThat(fields(sentinel, group)).containsEntry(field, value.toString()));
  }

  static void failOver(Sentinel sentinel, String group) {
    eventually("a failover begins")
        .until(() -> !call(sentinel.port(), "SENTINEL FAILOVER " + group).isError());
  }

  @Override
  public void close() {
    members.reversed().forEach(Service::close);
  }

  private <T extends Service> T keep(T member) {
    members.add(member);
    return member;
  }

  /** The others go on dialling one that has stopped, so no stranger may come by its port. */
  private static List<String> arguments(Path dir) {
    String port = "" + FreePorts.next();
    return new ArrayList<>(
        List.of("--bind", HOST, "--port", port, "--dir", dir.toString(), "--loglevel", "warning"));
  }
}
