package dev.redoubt.server.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeRequestsTest {
  private static final long SEED = 1;
  private static final int SENDERS = 6;

  private final Random random = new Random(SEED);

  /** Sends one {@code SET} a piece at a time. */
  private final class Sender {
    final RespClient client;
    final String key;
    final byte[] value = new byte[10_000 + random.nextInt(1 << random.nextInt(15, 22))];
    final byte[] request;
    int sent;

    Sender(RespClient client, String key) {
      this.client = client;
      this.key = key;
      random.nextBytes(value);
      request =
          "*3\r\n$3\r\nSET\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n"
              .formatted(key.length(), key, value.length, new String(value, ISO_8859_1))
              .getBytes(ISO_8859_1);
    }

    /** Says whether that was the last piece. */
    boolean sendPiece() throws IOException {
      int length = Math.min(request.length - sent, 1 + random.nextInt(1 << random.nextInt(12, 23)));
      client.sendEncoded(Arrays.copyOfRange(request, sent, sent + length), length);
      sent += length;
      return sent == request.length;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void valuesStayWholeHoweverTheirPiecesMingle(String ioUring) throws IOException {
    try (var node = new TestNode("--io-uring", ioUring, "--io-threads", "2")) {
      List<Sender> sending = new ArrayList<>();
      List<Sender> finished = new ArrayList<>();
      int keys = 0;
      while (finished.size() < 24) {
        while (sending.size() < SENDERS) {
          sending.add(new Sender(node.connect(), "key" + keys++));
        }
        Sender sender = sending.remove(random.nextInt(SENDERS));
        if (sender.sendPiece()) {
          finished.add(sender);
        } else if (random.nextInt(10) == 0) {
          sender.client.close();
        } else {
          sending.add(sender);
        }
      }

      for (Sender sender : finished) {
        assertThat(sender.client.receive().text()).isEqualTo("OK");
        byte[] stored = sender.client.call("GET", sender.key).bytes();
        assertThat(Arrays.mismatch(stored, sender.value))
            .as("%s with seed %d", sender.key, SEED)
            .isEqualTo(-1);
      }
      assertThat(node.call("DBSIZE").number()).isEqualTo(finished.size());
    }
  }
}
