package dev.redoubt.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code -Dloops.rounds=20000} makes a long run of it. */
class SeveralLoopsTest {
  private static final int ROUNDS = Integer.getInteger("loops.rounds", 100);
  private static final int BANKERS = 6;
  private static final int TRANSFERS_PER_ROUND = 8;
  private static final int TRANSFERS = BANKERS * ROUNDS * TRANSFERS_PER_ROUND;
  private static final List<String> ACCOUNTS = List.of("a", "b", "c", "d", "e");

  /** Its receipt reaches clients of the other loop in two ways. */
  private static final String RECORD =
      "local n = redis.call('incr', 'receipts') redis.call('rpush', 'queue', n)"
          + " return redis.call('publish', 'news', n)";

  @AutoClose private final TestNode node = new TestNode("--io-threads", "2");

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void transactionsStayWholeAndEventsKeepOneOrder() throws Exception {
    ACCOUNTS.forEach(account -> node.call("SET", account, "0"));
    List<Callable<Void>> clients = new ArrayList<>();
    for (int loop = 0; loop < 2; loop++) {
      RespClient subscriber = node.connect();
      subscriber.call("SUBSCRIBE", "news");
      clients.add(() -> expectEveryReceipt(() -> subscriber.receive().texts().getLast()));
    }
    RespClient consumer = node.connect();
    clients.add(
        () -> expectEveryReceipt(() -> consumer.call("BLPOP", "queue", "0").texts().getLast()));
    for (int seed = 0; seed < BANKERS; seed++) {
      RespClient banker = node.connect();
      Random random = new Random(seed);
      clients.add(() -> transferAndAudit(banker, random));
    }

    for (Future<Void> client : threads.invokeAll(clients)) {
      client.get();
    }

    assertThat(node.ask("GET receipts")).isEqualTo("" + TRANSFERS);
  }

  private static Void expectEveryReceipt(Callable<String> next) throws Exception {
    for (int receipt = 1; receipt <= TRANSFERS; receipt++) {
      assertThat(next.call()).isEqualTo("" + receipt);
    }
    return null;
  }

  private static Void transferAndAudit(RespClient client, Random random) throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < TRANSFERS_PER_ROUND; i++) {
        String amount = "" + random.nextInt(1000);
        client.send("MULTI");
        client.send("DECRBY", ACCOUNTS.get(random.nextInt(ACCOUNTS.size())), amount);
        client.send("EVAL", RECORD, "0");
        client.send("INCRBY", ACCOUNTS.get(random.nextInt(ACCOUNTS.size())), amount);
        client.send("EXEC");
        client.send("MGET", "a", "b", "c", "d", "e");
      }
      for (int i = 0; i < TRANSFERS_PER_ROUND; i++) {
        for (String status : List.of("OK", "QUEUED", "QUEUED", "QUEUED")) {
          assertThat(client.receive().text()).isEqualTo(status);
        }
        assertThat(client.receive().elements()).hasSize(3).noneMatch(RespValue::isError);
        assertThat(client.receive().texts().stream().mapToLong(Long::parseLong).sum()).isZero();
      }
    }
    return null;
  }
}
