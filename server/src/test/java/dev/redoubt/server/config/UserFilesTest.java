package dev.redoubt.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class UserFilesTest {
  @TempDir Path folder;

  @Test
  void anAclFileLoadsAsPeopleSaveItAndIsSavedForItsOwnerOnly() throws IOException {
    Path file =
        write(
            "users.acl",
            """
            \ufeff# Ours\r
            \r
            \tUSER\tann  on >it's"caf\u00e9 +get (+set\t~b) ~a -@json -cluster|reset\r
            """);
    try (var node = new TestNode("--aclfile", file.toString())) {
      assertThat(new TestClient(node).ask("AUTH ann it's\"caf\u00e9")).isEqualTo("OK");
      String listed = node.ask("ACL LIST");

      assertThat(node.ask("ACL SAVE")).isEqualTo("OK");
      node.ask("ACL SETUSER unsaved");
      node.ask("ACL SETUSER ann off");
      assertThat(node.ask("ACL LOAD")).isEqualTo("OK");

      assertThat(node.ask("ACL LIST")).isEqualTo(listed).contains("(~b resetchannels -@all +set)");
      assertThat(Files.getPosixFilePermissions(file))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      assertThat(folder.toFile().list()).containsExactly("users.acl");
    }
  }

  @Test
  void aFileWithAMistakeChangesNothingAndShowsNoPassword() throws IOException {
    Path file = write("users.acl", "user ann on nopass\n");
    try (var node = new TestNode("--aclfile", file.toString())) {
      Map.of(
              "user bob on hush", ":3: rule 2: Syntax error",
              "user bob <hush", ":3: rule 1: The password you are trying to remove",
              "user bob (>hush +get", ":3: rule 1: Unmatched parenthesis",
              "user bob >hush +gett", ":3: rule 2 ('+gett'): Unknown command",
              "user cy >hush", ":3: Duplicate user 'cy'",
              "user", ":3: 'user' must be followed by a name",
              "hush", ":3 should start with user keyword")
          .forEach(
              (line, error) -> {
                write("users.acl", "user cy\n\n" + line);
                assertThat(node.ask("ACL LOAD"))
                    .startsWith("ERR " + file + error)
                    .doesNotContain("hush");
              });
      assertThat(node.ask("ACL USERS")).isEqualTo("[ann, default]");
    }
  }

  @Test
  void requirepassGuardsADefaultUserThatHasNoOtherPassword() throws IOException {
    Path secret = write("secret", "hush\r\n");
    try (var node =
        new TestNode("--requirepass-file", secret.toString(), "--user default on nopass +@all")) {
      assertThat(node.ask("PING")).startsWith("NOAUTH");
      assertThat(node.ask("AUTH hush")).isEqualTo("OK");

      node.ask("CONFIG SET requirepass other");
      assertThat(node.ask("AUTH default hush")).startsWith("WRONGPASS");
      assertThat(node.ask("AUTH default other")).isEqualTo("OK");
    }
  }

  @Test
  void aSecretMayComeFromTheEnvironment() {
    Settings settings = NodeSettings.load(List.of("--masterauth-env", "PATH"));

    assertThat(settings.get(NodeSettings.MASTERAUTH)).isEqualTo(System.getenv("PATH"));
  }

  @Test
  void aNodeThatWouldBeLessGuardedThanAskedDoesNotStart() {
    Map.of(
            List.of("--aclfile", folder + "/missing"), "no such file",
            List.of("--aclfile", write("a", "").toString(), "--user", "ann"), "but not both",
            List.of("--user", "ann", "hush"), "command line: rule 1: Syntax error",
            List.of("--requirepass-file", write("empty", "\n").toString()), "must hold one line",
            List.of("--requirepass-env", "hush"), "empty or not set",
            List.of("--requirepass=hush"), "unknown setting 'requirepass=...'")
        .forEach(
            (options, error) ->
                assertThatThrownBy(() -> new TestNode(options.toArray(String[]::new)).close())
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining(error)
                    .hasMessageNotContaining("hush"));
  }

  private Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
