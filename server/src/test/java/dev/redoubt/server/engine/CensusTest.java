package dev.redoubt.server.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.TestNode;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The counts that {@code INFO} keeps, against a walk over the clients. */
class CensusTest {
  private static final List<String> REQUESTS =
      List.of(
          "WATCH a b",
          "WATCH b",
          "UNWATCH",
          "SUBSCRIBE a b",
          "UNSUBSCRIBE a",
          "UNSUBSCRIBE",
          "PSUBSCRIBE a*",
          "PUNSUBSCRIBE",
          "BLPOP p q 0",
          "RPUSH q job",
          "CLIENT SETNAME worker",
          "RESET",
          "QUIT");

  @AutoClose private final TestNode node = new TestNode();
  private final Engine engine = node.engine();

  @Test
  void theCountsFollowWhateverClientsDo() {
    Random random = new Random(1);
    List<Client> clients = new ArrayList<>();
    Batch batch = new Batch(engine, () -> {});
    for (int step = 0; step < 1000; step++) {
      clients.removeIf(Client::isClosed);
      while (clients.size() < 6) {
        clients.add(connect());
      }
      Client client = clients.get(random.nextInt(clients.size()));
      if (client.isReady()) {
        String request = REQUESTS.get(random.nextInt(REQUESTS.size()));
        client.requests().append(Slice.constant(request + "\r\n"));
        batch.add(client);
        batch.run();
      } else if (random.nextBoolean()) {
        engine.run(client::close);
      }
      engine.run(this::checkCounts);
    }
    engine.run(() -> clients.forEach(Client::close));
    batch.release();
  }

  private Client connect() {
    Connection nowhere = new InnerConnection(new EmbeddedChannel()) {};
    return engine.call(() -> engine.clients().add(Client.Kind.NORMAL, nowhere));
  }

  private void checkCounts() {
    long bytes = engine.clients().all().stream().mapToLong(it -> it.footprint().bytes()).sum();
    assertThat(engine.info().render(List.of("clients", "memory")).lines())
        .contains(
            "blocked_clients:" + count(Client::isSuspended),
            "watching_clients:" + count(client -> Watches.keysWatchedBy(client) > 0),
            "pubsub_clients:" + count(client -> client.listening().isSubscribed()),
            "total_blocking_keys:" + (count(Client::isSuspended) > 0 ? 2 : 0),
            "mem_clients_normal:" + bytes);
  }

  private int count(Predicate<Client> test) {
    return engine.clients().matching(test).size();
  }
}
