package dev.redoubt.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.cli.service.ServiceProcess;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node or sentinel that runs as a child process, in a folder of its own. */
final class Member {
  static final String HOST = "127.0.0.1";

  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);

  private final String kind;
  private final Endpoint endpoint;
  private final Path log;
  private final ProcessBuilder builder;
  private volatile Process process;
  private @Nullable RespClient connection;
  private volatile boolean dismissed;

  /** Starts {@code redoubt COMMAND FILE}, with {@code settings} as the lines of the file. */
  Member(String kind, String command, int port, Path parent, List<String> settings)
      throws IOException {
    this.kind = kind;
    endpoint = new Endpoint(HOST, port);
    Path folder = Files.createDirectories(parent.resolve(kind + "-" + port));
    log = folder.resolve(kind + ".log");
    List<String> lines = new ArrayList<>(List.of("bind " + HOST, "port " + port));
    lines.addAll(settings);
    Path config = Files.write(folder.resolve(kind + ".conf"), lines);
    builder =
        new ProcessBuilder(System.getProperty("redoubt.launcher"), command, config.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().put(ServiceProcess.STOP_AT_END_OF_INPUT, "yes");
    process = builder.start();
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Process process() {
    return process;
  }

  /** The reply, or nothing if the member is not answering. */
  synchronized Optional<RespValue> ask(String... words) {
    try {
      if (connection == null) {
        connection = RespClient.connect(endpoint, REPLY_TIMEOUT);
      }
      return Optional.of(connection.call(words));
    } catch (IOException e) {
      disconnect();
      return Optional.empty();
    }
  }

  private void disconnect() {
    try (RespClient _ = connection) {
      connection = null;
    } catch (IOException e) {
      // It was broken already.
    }
  }

  String lastLogLine() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8).lines().reduce("", (_, last) -> last);
  }

  synchronized void restart() throws IOException {
    if (!dismissed) {
      process = builder.start();
    }
  }

  /** Asks it to stop for good. */
  synchronized void dismiss() {
    dismissed = true;
    process.destroy();
  }

  boolean isDismissed() {
    return dismissed;
  }

  void awaitStop() throws InterruptedException {
    if (!process.waitFor(STOP_TIMEOUT)) {
      process.destroyForcibly().waitFor();
    }
  }

  @Override
  public String toString() {
    return kind + " " + endpoint;
  }
}
