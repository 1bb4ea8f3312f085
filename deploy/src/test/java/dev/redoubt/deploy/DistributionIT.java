package dev.redoubt.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionIT {
  private static final String NAME = System.getProperty("distribution");
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  /** The JVM names its cache, and stops if it cannot use it. */
  private static final String INSIST_ON_CACHE = "-XX:+PrintCommandLineFlags -XX:AOTMode=on";

  @TempDir Path temp;

  @Test
  void runsWithItsCachesOnceUnpackedAndPrepared() throws IOException, InterruptedException {
    Path folder = Files.createDirectory(temp.resolve("with space"));
    Path archive = Path.of("target", NAME + ".tar.gz").toAbsolutePath();
    outputOf(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString()));
    Files.createSymbolicLink(temp.resolve("link"), folder.resolve(NAME).resolve("bin/redoubt"));
    outputOf(redoubt("prepare"));

    Path log = temp.resolve("log");
    Process node =
        redoubt("server", "--bind", "127.0.0.1", "--port", "any")
            .redirectOutput(Redirect.to(log.toFile()))
            .start();
    try {
      await()
          .atMost(TIMEOUT)
          .until(() -> Files.readString(log).contains("Ready to accept") || !node.isAlive());
      assertThat(log).content().contains("services.aot", "Ready to accept");
      String port =
          Files.readString(log)
              .replaceAll("(?s).*Ready to accept connections on port (\\d+).*", "$1");
      assertThat(outputOf(redoubt("cli", "-p", port, "INCRBY", "answer", "42")))
          .contains("tools.aot")
          .endsWith("\n42\n");
    } finally {
      node.destroyForcibly().waitFor();
    }
  }

  private ProcessBuilder redoubt(String... arguments) {
    List<String> command = Stream.concat(Stream.of("./link"), Stream.of(arguments)).toList();
    var builder = new ProcessBuilder(command).directory(temp.toFile()).redirectErrorStream(true);
    builder.environment().put("JDK_JAVA_OPTIONS", INSIST_ON_CACHE);
    builder.environment().put("XDG_CACHE_HOME", temp.toString());
    return builder;
  }

  private static String outputOf(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
