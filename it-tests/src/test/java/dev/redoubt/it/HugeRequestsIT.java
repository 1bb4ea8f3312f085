package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Requests that would not fit the Java heap, on a real process that could die of them. */
class HugeRequestsIT {
  private static final String HEAP = "-Xmx48m";

  /** Each {@code @} becomes a word of which the heap cannot hold two copies. */
  private static final List<String> REFUSED =
      List.of(
          "AUTH default @",
          "CLIENT SETNAME @",
          "CONFIG SET @ 1",
          "INFO @",
          "EXPIRE key 1 @",
          "ZADD key @ member",
          "ZCOUNT key 0 @",
          "XGROUP CREATECONSUMER stream @ consumer",
          "FCALL @ 0",
          "FUNCTION DELETE @",
          "EVAL @ 0");

  private static final List<String> ANSWERED =
      List.of("MIGRATE 127.0.0.1 1  0 1 KEYS @", "SET @ 1", "SORT list BY @");

  private static final String SEARCH = "GEOSEARCH places FROMMEMBER 1 BYRADIUS 1 km COUNT 1";

  @RegisterExtension final Processes processes = new Processes();

  @Test
  void aHugeWordIsNotCopiedToTheHeap() throws IOException {
    Server node = processes.nodeOnJvm(HEAP);
    node.call("CONFIG", "SET", "slowlog-log-slower-than", "0");
    node.call("XADD", "stream", "*", "field", "value");
    byte[] word = "x".repeat(25_000_000).getBytes(US_ASCII);
    try (RespClient client = node.connect()) {
      for (String request : REFUSED) {
        assertThat(callWith(word, request, client).isError()).as(request).isTrue();
      }
      for (String request : ANSWERED) {
        assertThat(callWith(word, request, client).isError()).as(request).isFalse();
      }
    }
    reportHugeNames(node);
  }

  private static void reportHugeNames(Server node) throws IOException {
    String name = "x".repeat(50_000_000);
    node.call("CONFIG", "SET", "notify-keyspace-events", "KEA");
    try (RespClient listener = node.connect()) {
      listener.call("HELLO", "3");
      listener.call("CLIENT", "TRACKING", "ON", "BCAST");

      node.call("SET", name, "1");
      assertThat(listener.receive().elements().getLast().texts().getFirst()).hasSameSizeAs(name);
    }
    assertThat(node.call("HSETEX", "hash", "PX", "1", "FIELDS", "1", name, "1").number()).isOne();
    eventually("the field to expire").until(() -> node.info("expired_subkeys").equals("1"));
  }

  @Test
  void tooManyElementsAreNotOrdered() {
    Server node = processes.nodeOnJvm(HEAP, "--appendonly", "no");
    grow(node, 1, 350_000);
    assertThat(node.call("SORT", "places", "STORE", "sorted").number()).isEqualTo(350_000);
    assertThat(node.call(SEARCH.split(" ", -1)).elements()).hasSize(1);

    grow(node, 350_001, 1_500_000);
    for (String request : List.of("SORT places", "SORT places BY nothing", SEARCH)) {
      assertThat(node.call(request.split(" ", -1)).text()).as(request).contains("cannot order");
    }
  }

  private static void grow(Server node, int first, int last) {
    String script =
        "for i = ARGV[1], ARGV[2] do redis.call('zadd', 'places', '3377699720527872', i) end";
    assertThat(node.call("EVAL", script, "0", "" + first, "" + last).isError()).isFalse();
  }

  private static RespValue callWith(byte[] hugeWord, String request, RespClient client)
      throws IOException {
    client.send(
        Stream.of(request.split(" ", -1))
            .map(word -> word.equals("@") ? hugeWord : word.getBytes(US_ASCII))
            .toList());
    return client.receive();
  }
}
