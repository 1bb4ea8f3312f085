package dev.redoubt.sentinel;

import static org.awaitility.Awaitility.await;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A sentinel in this JVM, beside a node that never answers. NODE in any text is its address. */
final class TestSentinel implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final ServerSocket muteNode = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final Path folder;
  private Sentinel running;
  private int port;

  TestSentinel(Path folder) throws IOException {
    this.folder = folder;
  }

  /** Starts, or restarts on the same port, with these lines as its sentinel.conf. */
  void start(String... lines) throws IOException {
    stop();
    // Meanwhile the system may have given the port to another test.
    await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(this::portIsFree);
    Files.writeString(configFile(), expand(String.join("\n", lines)));
    running =
        Sentinel.start(
            List.of(
                configFile().toString(),
                "--port",
                port == 0 ? "any" : String.valueOf(port),
                "--bind",
                "127.0.0.1",
                "--dir",
                folder.toString()));
    port = running.port();
  }

  Path configFile() {
    return folder.resolve("sentinel.conf");
  }

  Path stateFolder() {
    return folder.resolve("redoubt-sentinel-" + port);
  }

  Path script(String name, String body) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  RespClient connect() throws IOException {
    return RespClient.connect(new Endpoint("127.0.0.1", port), PATIENCE);
  }

  /** Sends a command whose words are separated by spaces. */
  RespValue call(String command) {
    try (RespClient client = connect()) {
      return client.call(expand(command).split(" ", -1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Map<String, String> fields(String command) {
    List<String> words = call(command).texts();
    var fields = new LinkedHashMap<String, String>();
    for (int i = 0; i < words.size(); i += 2) {
      fields.put(words.get(i), words.get(i + 1));
    }
    return fields;
  }

  List<String> groupNames() {
    return call("ROLE").elements().getLast().texts();
  }

  String expand(String text) {
    return text.replace("NODE", "127.0.0.1 " + muteNode.getLocalPort());
  }

  @Override
  public void close() throws IOException {
    stop();
    muteNode.close();
  }

  private boolean portIsFree() throws IOException {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (BindException e) {
      return false;
    }
  }

  private void stop() {
    if (running != null) {
      running.close();
    }
  }
}
