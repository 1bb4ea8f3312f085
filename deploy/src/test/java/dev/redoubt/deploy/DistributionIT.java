package dev.redoubt.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionIT {
  private static final String NAME = System.getProperty("distribution");
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  @Test
  void runsANodeOnceUnpacked(@TempDir Path temp) throws IOException, InterruptedException {
    Path folder = Files.createDirectory(temp.resolve("with space"));
    Path archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath();
    assertThat(start(folder, "tar", "-xzf", archive.toString()).waitFor()).isZero();
    Endpoint address = new Endpoint("127.0.0.1", freePort());

    String launcher = folder.resolve(NAME).resolve("bin/redoubt").toString();
    Process node =
        start(folder, launcher, "server", "--bind", address.host(), "--port", "" + address.port());
    try (RespClient client =
        await()
            .atMost(TIMEOUT)
            .ignoreExceptions()
            .until(() -> RespClient.connect(address, TIMEOUT), Objects::nonNull)) {
      assertThat(client.call("INCRBY", "answer", "42").number()).isEqualTo(42);
    } finally {
      node.destroyForcibly().waitFor();
    }
  }

  private static Process start(Path folder, String... command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.INHERIT)
        .start();
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0)) {
      return socket.getLocalPort();
    }
  }
}
