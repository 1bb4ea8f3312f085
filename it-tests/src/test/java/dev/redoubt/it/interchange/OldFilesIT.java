package dev.redoubt.it.interchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNode;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of older versions of Redis give the same data as the commands that they were made with. */
class OldFilesIT {
  private static final Path FOLDER = Programs.CHECKOUT.resolve("it-tests/src/test/old-files");

  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @ParameterizedTest(name = "{1} of Redis {0}")
  @CsvSource({
    "3.0, dump.rdb",
    "3.0, appendonly.aof",
    "3.2, dump.rdb",
    "4.0, dump.rdb",
    "5.0, dump.rdb",
    "5.0, appendonly.aof",
    "7.0, appendonlydir",
    "7.4, appendonlydir"
  })
  void load(String version, String name, @TempDir Path dir) throws IOException {
    Path recorded = FOLDER.resolve(version);
    try (Stream<Path> files = Files.walk(recorded.resolve(name))) {
      for (Path file : files.toList()) {
        Files.copy(file, dir.resolve(recorded.relativize(file)));
      }
    }
    EmbeddedNode reference = nodes.start();
    runCommandsOf(version, reference);

    assertThat(Contents.withoutBookkeeping(nodes.start("--dir", dir.toString())))
        .isNotEmpty()
        .isEqualTo(Contents.withoutBookkeeping(reference));
  }

  private static void runCommandsOf(String version, EmbeddedNode node) throws IOException {
    try (RespClient client = node.connect()) {
      for (String select : List.of("SELECT 0", "SELECT 1")) {
        client.call(select.split(" "));
        for (String line : Files.readAllLines(FOLDER.resolve("commands.txt"))) {
          String[] parts = line.replace("SELECT 0", select).split(" ", 2);
          if (!line.startsWith("#") && parts[0].compareTo(version) <= 0) {
            assertThat(client.call(parts[1].split(" ")).isError()).as(line).isFalse();
          }
        }
      }
    }
  }
}
