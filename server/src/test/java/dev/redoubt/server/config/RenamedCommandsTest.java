package dev.redoubt.server.config;

import static dev.redoubt.server.Patience.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class RenamedCommandsTest {
  @TempDir Path folder;

  @Test
  void clientsAndScriptsUseTheNewNameAndRulesTheOld() throws IOException {
    try (var node =
        new TestNode(
            "--rename-command SET put",
            "--rename-command config 'c-2'",
            "--rename-command KEYS ''",
            "--rename-command MODULE ''")) {
      assertThat(node.ask("SET k v")).startsWith("ERR unknown command 'SET'");
      assertThat(node.ask("KEYS *")).startsWith("ERR unknown command");
      assertThat(node.ask("CONFIG GET timeout")).startsWith("ERR unknown command");
      assertThat(node.call("").text()).startsWith("ERR unknown command");
      assertThat(node.ask("PUT k v")).isEqualTo("OK");
      assertThat(node.ask("C-2 GET timeout")).isEqualTo("[timeout, 0]");
      assertThat(node.ask("EVAL redis.call('set',1,1) 0")).startsWith("ERR Unknown Redis command");
      assertThat(node.ask("EVAL return(redis.call('put',1,1)) 0")).isEqualTo("OK");

      assertThat(node.ask("COMMAND INFO set keys")).isEqualTo("[nil, nil]");
      assertThat(node.ask("COMMAND INFO put")).startsWith("[[set, -3");
      assertThat(node.call("COMMAND", "LIST").texts())
          .contains("set")
          .doesNotContain("put", "keys");

      assertThat(node.ask("ACL SETUSER default -set -keys")).isEqualTo("OK");
      assertThat(node.ask("PUT k v")).startsWith("NOPERM");
    }
  }

  @Test
  void theLogAndReplicasGetTheOwnNames() throws IOException {
    String dir = "--dir " + folder;
    try (var primary =
            new TestNode(dir, "--rename-command incr hush", "--rename-command xgroup hush2");
        var replica =
            new TestNode(
                "--replicaof 127.0.0.1 " + primary.endpoint().port(),
                "--rename-command incr ''",
                "--rename-command decr incr")) {
      await().until(() -> replica.ask("ROLE").contains("connected"));
      List.of(
              "HUSH2 CREATE s g 0 MKSTREAM",
              "HUSH2 SETID s g 0 ENTRIESREAD 5",
              "HUSH n",
              "EVAL redis.call('hush','n') 0",
              "MULTI",
              "HUSH n",
              "HUSH n",
              "EXEC")
          .forEach(primary::ask);

      await().until(() -> replica.ask("GET n").equals("4"));
      assertThat(replica.ask("XINFO GROUPS s")).contains("name, g");
    }
    try (var files = Files.list(folder.resolve("appendonlydir"))) {
      for (Path file : files.toList()) {
        assertThat(file).content(ISO_8859_1).doesNotContainIgnoringCase("hush");
      }
    }
    try (var restarted = new TestNode(dir, "--rename-command incr ''")) {
      assertThat(restarted.ask("GET n")).isEqualTo("4");
    }
  }

  @Test
  void aLogOfRedisMayHoldTheNewName() throws IOException {
    Files.writeString(folder.resolve("appendonly.aof"), "*2\r\n$4\r\nbump\r\n$1\r\nn\r\n");

    try (var node = new TestNode("--dir " + folder, "--rename-command incr bump")) {
      assertThat(node.ask("GET n")).isEqualTo("1");
    }
  }

  @Test
  void aMistakeStopsTheStartAndShowsNoNewName() {
    Map.of(
            "flushal hush", "no such command; did you mean 'flushall'?",
            "hush2 keys", "no such command",
            "get hush", "another command has the new name",
            "set other", "'set' has been renamed already",
            "get", "takes a command, and its new name")
        .forEach(
            (words, problem) ->
                assertThatThrownBy(
                        () ->
                            new TestNode("--rename-command set hush", "--rename-command " + words)
                                .close())
                    .isInstanceOf(StartupException.class)
                    .hasMessageContainingAll("command line: rename-command", problem)
                    .hasMessageNotContaining("hush"));
  }
}
