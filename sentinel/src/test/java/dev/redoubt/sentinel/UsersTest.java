package dev.redoubt.sentinel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sentinel's own users, and the passwords that it keeps. */
final class UsersTest {
  @AutoClose TestSentinel sentinel;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    sentinel = new TestSentinel(folder);
  }

  @Test
  void aUserForDiscoveryCanDoNothingElseAndGoesWhenDeleted() throws IOException {
    sentinel.start(
        "sentinel monitor g NODE 2",
        "user default on nopass sanitize-payload ~* &* +@all",
        "user app on >pw &+switch-master -@all +auth +client|getname +client|id +client|setname"
            + " +command +hello +ping +role +subscribe +sentinel|get-master-addr-by-name"
            + " +sentinel|master +sentinel|myid +sentinel|replicas +sentinel|sentinels"
            + " +sentinel|masters");
    try (RespClient client = sentinel.connect()) {
      client.call("AUTH", "app", "pw");
      assertThat(client.call("SENTINEL", "MASTERS").elements()).hasSize(1);
      assertThat(client.call("SENTINEL", "REMOVE", "g").text())
          .isEqualTo("NOPERM User app has no permissions to run the 'sentinel|remove' command");
      assertThat(client.call("SUBSCRIBE", "+sdown").text()).startsWith("NOPERM");
      assertThat(client.call("SUBSCRIBE", "+switch-master").texts()).contains("subscribe");
      assertThat(sentinel.call("ACL LOG").elements()).hasSize(2);
      assertThat(sentinel.call("INFO stats").text()).contains("acl_access_denied_cmd:1");

      assertThat(sentinel.call("ACL DELUSER app").number()).isOne();
      assertThatThrownBy(client::receive).isInstanceOf(IOException.class);
    }
  }

  @Test
  void passwordsSetAtRunTimeOutliveARestartButCannotBeReadInTheState() throws IOException {
    String[] lines = {"sentinel monitor g NODE 2", "sentinel auth-pass g hush-old"};
    sentinel.start(lines);
    assertThat(sentinel.call("SENTINEL SET g auth-user u auth-pass hush-new").text())
        .isEqualTo("OK");
    sentinel.call("SENTINEL CONFIG SET sentinel-pass hush-peer");

    sentinel.start(lines);
    assertThat(sentinel.fields("SENTINEL CONFIG GET sentinel-pass")).containsValue("hush-peer");
    assertThat(Files.readString(sentinel.stateFolder().resolve("config.edits"), ISO_8859_1))
        .contains("auth-pass")
        .doesNotContain("hush");

    Files.delete(Path.of(sentinel.stateFolder() + ".key"));
    assertThatThrownBy(() -> sentinel.start(lines)).hasMessageContaining("needs its key");
  }

  @Test
  void anHttpRequestIsDropped() throws IOException {
    sentinel.start("sentinel monitor g NODE 2");
    try (RespClient client = sentinel.connect()) {
      client.send("POST", "/", "HTTP/1.1");
      assertThatThrownBy(() -> client.call("SENTINEL", "REMOVE", "g"))
          .isInstanceOf(IOException.class);
    }
    assertThat(sentinel.groupNames()).containsExactly("g");
  }
}
