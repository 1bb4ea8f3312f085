package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.redoubt.it.Callers.Caller;
import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A sentinel answers discovery from anywhere, so anyone may try these. */
class SentinelLimitsIT {
  private static final int SEATS = 200;

  @RegisterExtension final Processes processes = new Processes();

  @Test
  void anIdleClientIsClosedButNotASubscriber(@TempDir Path folder) throws IOException {
    try (InProcess members = new InProcess(folder)) {
      int port = members.sentinel(List.of("timeout 2")).port();
      // Until it has subscribed, it is as idle as any.
      try (RespClient subscriber =
          eventually("a client subscribes").until(() -> subscribe(port), _ -> true)) {
        try (RespClient idle = InProcess.connect(port)) {
          assertThatExceptionOfType(EOFException.class).isThrownBy(idle::receive);
        }
        assertThat(subscriber.call("PING").texts()).contains("pong");
      }
    }
  }

  private static RespClient subscribe(int port) throws IOException {
    RespClient client = InProcess.connect(port);
    client.call("SUBSCRIBE", "+switch-master");
    return client;
  }

  @Test
  void itServesOthersWhateverItsClientsHold() throws IOException {
    Server sentinel = processes.sentinel("maxclients " + SEATS);
    try (Callers callers = new Callers(sentinel)) {
      Caller bystander = callers.connect();

      Caller subscriber = callers.connect();
      assertThat(subscriber.ask("SUBSCRIBE", "a".repeat(60_000))).contains("subscribe");
      assertThat(subscriber.ask("PSUBSCRIBE", "b".repeat(60_000))).contains("psubscribe");
      assertThat(subscriber.ask("SUBSCRIBE", "c".repeat(60_000))).contains("at most 128 KB");

      Caller deaf = callers.connect();
      eventually("a client that reads nothing to be dropped")
          .until(() -> !deaf.write("COMMAND\n".repeat(8000)));

      String half = "*100\r\n" + ("$60000\r\n" + "x".repeat(60_000) + "\r\n").repeat(15);
      for (int i = 0; i < 100; i++) {
        callers.connect().write(half);
      }
      eventually("half-sent requests to be dropped")
          .until(() -> sentinel.output().contains("clients hold too much memory"));

      String answer = "PONG";
      for (int i = 0; i < SEATS && answer.equals("PONG"); i++) {
        answer = callers.connect().ask("PING");
      }
      assertThat(answer).isEqualTo("ERR max number of clients reached");
      assertThat(bystander.ask("PING")).isEqualTo("PONG");
    }
  }
}
