package dev.redoubt.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.cli.Redoubt;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code redoubt check}, on sound and damaged files. */
class CheckIT {
  private static final String SET_A = "*3\r\n$3\r\nSET\r\n$1\r\na\r\n$1\r\n1\r\n";

  @RegisterExtension final Processes processes = new Processes();
  @TempDir Path dir;

  @Test
  void aNodesLogIsSoundThenTornThenDamagedAndItsRepairLoads() throws IOException {
    Server node = processes.quickNode();
    node.call("SET", "text", "value", "EX", "1000");
    node.call("RPUSH", "list", "element");
    node.call("PUBLISH", "channel", "message");
    node.kill();
    Path log = node.folder().resolve("appendonlydir");
    assertThat(check(0, log)).contains("sound", "db0: 2 (1 string, 1 list), 1 with a deadline");

    Path last;
    try (Stream<Path> files = Files.list(log)) {
      last = files.filter(file -> file.toString().endsWith(".incr.aof")).findFirst().orElseThrow();
    }
    long end = Files.size(last);
    Files.writeString(last, "*2\r\n$3", APPEND);
    Child launched = processes.run(Programs.redoubt(), "check", last.toString());
    assertThat(launched.awaitExit()).isEqualTo(3);
    assertThat(launched.output()).contains("torn: " + last + ", at offset " + end, "keys: 2");

    Files.writeString(last, "garbage" + SET_A, APPEND);
    byte[] damaged = Files.readAllBytes(last);
    assertThat(check(0, log, "--repair", dir.resolve("dump.rdb")))
        .contains("damaged: " + last + ", at offset " + end);
    assertThat(last).hasBinaryContent(damaged);
    assertThat(processes.quickNode("--dir", dir.toString()).call("KEYS", "*").texts())
        .containsExactlyInAnyOrder("text", "list");
  }

  @Test
  void aCutSnapshotKeepsItsWholeKeys() throws IOException {
    byte[] whole =
        Files.readAllBytes(Programs.CHECKOUT.resolve("it-tests/src/test/old-files/3.0/dump.rdb"));
    Path cut = Files.write(dir.resolve("cut.rdb"), Arrays.copyOf(whole, whole.length - 12));
    Path copy = dir.resolve("copy.rdb");

    assertThat(check(0, cut, "--repair", copy)).contains("the data ends too soon", "keys: 34");
    assertThat(check(0, copy)).contains("sound", "keys: 34");
    assertThat(check(2, cut, "--repair", copy)).contains("File exists");
  }

  @Test
  void namesACommandThatFailsAndAFileThatIsMissing() throws IOException {
    Files.writeString(dir.resolve("log"), SET_A + "*2\r\n$4\r\nLPOP\r\n$1\r\na\r\n");
    assertThat(check(1, dir.resolve("log"))).contains("offset " + SET_A.length(), "WRONGTYPE");

    Files.writeString(dir.resolve("a.manifest"), "file gone seq 1 type i\n");
    assertThat(check(1, dir)).contains("gone is in the manifest, but is missing");
    assertThat(check(2, dir.resolve("none.rdb"))).contains("No such file");
  }

  /** Runs it in this process, and returns all that it printed. */
  private static String check(int status, Object... arguments) {
    String[] words =
        Stream.concat(Stream.of("check"), Stream.of(arguments))
            .map(Object::toString)
            .toArray(String[]::new);
    PrintStream out = System.out;
    PrintStream err = System.err;
    var printed = new ByteArrayOutputStream();
    try (var capture = new PrintStream(printed, true, UTF_8)) {
      System.setOut(capture);
      System.setErr(capture);
      int actual = Redoubt.parser(words).execute(words);
      assertThat(actual).as(printed.toString(UTF_8)).isEqualTo(status);
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    return printed.toString(UTF_8);
  }
}
