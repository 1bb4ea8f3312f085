package dev.redoubt.server.command;

import static dev.redoubt.server.Patience.await;
import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;

class MigrateTest {
  @Test
  void movesWhatTheTargetTakesAndKeepsTheRest() throws IOException {
    try (TestNode source = new TestNode();
        TestNode target = new TestNode("--requirepass", "secret")) {
      String migrate = "MIGRATE 127.0.0.1 " + target.endpoint().port() + "  3 60000 ";
      List.of("AUTH secret", "SELECT 3", "SET taken old").forEach(target::ask);
      List.of("SET timed 1 EX 1000", "RPUSH list a b", "SET taken new").forEach(source::ask);

      assertThat(source.ask("INFO stats").lines()).contains("migrate_cached_sockets:0");
      assertThat(source.ask(migrate + "KEYS list")).contains("replied with error: NOAUTH");
      assertThat(source.ask(migrate + "AUTH secret KEYS missing")).isEqualTo("NOKEY");
      assertThat(source.ask(migrate + "AUTH2 default secret KEYS timed taken list list"))
          .contains("BUSYKEY");
      assertThat(source.ask("INFO stats").lines()).contains("migrate_cached_sockets:1");
      assertThat(source.ask("KEYS *")).isEqualTo("[taken]");
      assertThat(target.ask("LRANGE list 0 -1")).isEqualTo("[a, b]");
      assertThat(target.call("TTL", "timed").number()).isBetween(1L, 1000L);

      target.ask("CLIENT KILL TYPE normal");
      await().until(() -> source.ask(migrate + "COPY REPLACE AUTH secret KEYS taken").equals("OK"));
      assertThat(target.ask("GET taken")).isEqualTo("new");
      assertThat(source.ask("GET taken")).isEqualTo("new");
    }
  }

  @Test
  void givesUpOnATargetThatNeitherReadsNorAnswers() throws IOException {
    try (TestNode source = new TestNode();
        ServerSocket silent = new ServerSocket(0, 5, InetAddress.ofLiteral("127.0.0.1"))) {
      String migrate = "MIGRATE 127.0.0.1 " + silent.getLocalPort();
      source.ask("SET small 1");
      source.ask("SETRANGE large 32000000 x");
      assertThat(source.ask(migrate + " small 0 50")).startsWith("IOERR");
      // On a stalling machine, even connecting may take that long.
      eventually(
          () ->
              assertThat(source.ask(migrate + " large 0 50"))
                  .startsWith("IOERR error or timeout writing"));
      assertThat(source.ask("EXISTS small large")).isEqualTo("2");
    }
  }
}
