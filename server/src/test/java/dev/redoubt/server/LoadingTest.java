package dev.redoubt.server;

import static dev.redoubt.server.TestNode.show;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.disk.Drive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadingTest {

  private final CountDownLatch mayEnd = new CountDownLatch(1);
  private final Drive stalling =
      new Drive() {
        @Override
        public Output open(Path file, long keptBytes) throws IOException {
          if (file.toString().endsWith(".incr.aof")) {
            Uninterruptibles.awaitUninterruptibly(mayEnd);
          }
          return super.open(file, keptBytes);
        }
      };

  @TempDir Path dir;

  @Test
  void untilALongLoadIsOverClientsGetLoading() throws IOException {
    String log = "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n".repeat(100_000);
    Files.writeString(dir.resolve("appendonly.aof"), log);
    List<String> arguments =
        List.of("--port", "any", "--bind", "127.0.0.1", "--dir", dir.toString());
    try (Node node = Node.launch(NodeSettings.load(arguments), stalling);
        RespClient client =
            RespClient.connect(new Endpoint("127.0.0.1", node.port()), Patience.TIMEOUT)) {
      try {
        for (String command : List.of("GET n", "SET n 0", "SAVE", "REPLICAOF NO ONE")) {
          assertThat(show(client.call(command.split(" ", -1)))).as(command).startsWith("LOADING");
        }
        assertThat(show(client.call("INFO", "persistence")).lines())
            .contains("loading:1", "loading_total_bytes:" + log.length());
      } finally {
        mayEnd.countDown();
      }
      String first =
          Patience.await()
              .until(() -> show(client.call("GET", "n")), reply -> !reply.startsWith("LOADING"));
      assertThat(first).isEqualTo("100000");
    }
  }
}
