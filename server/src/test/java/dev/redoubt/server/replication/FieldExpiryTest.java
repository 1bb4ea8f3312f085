package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FieldExpiryTest {
  private static final String FAR = "4102444800000";

  @RegisterExtension final Nodes nodes = new Nodes();

  @Test
  void deadlinesSurviveASyncAndTheLog() {
    TestNode primary = nodes.start();
    primary.ask("HSETEX small PXAT " + FAR + " FIELDS 1 a 1");
    primary.ask("HSETEX large PXAT " + FAR + " FIELDS 2 a 1 long " + "x".repeat(100));
    TestNode replica = nodes.replicaOf(primary.endpoint());
    for (String key : List.of("small", "large")) {
      List.of(
              "HSET # b 2 c 3 d 4 e 5",
              "HEXPIRE # 1000 FIELDS 3 b c missing",
              "HINCRBYFLOAT # a 0.5",
              "HINCRBY # b 1",
              "HGETEX # PERSIST FIELDS 1 c",
              "HSETEX # EX 2000 FIELDS 1 d 4",
              "HEXPIRE # 0 FIELDS 1 e")
          .forEach(write -> primary.ask(write.replace("#", key)));
    }

    Nodes.assertConverges(replica, primary);
    for (String key : List.of("small", "large")) {
      String deadlines = "HPEXPIRETIME " + key + " FIELDS 5 a b c d e";
      assertThat(replica.ask(deadlines))
          .isEqualTo(primary.ask(deadlines))
          .matches("\\[" + FAR + ", \\d+, -1, \\d+, -2]");
    }
    assertThat(replica.ask("INFO keyspace")).contains("subexpiry=2");
  }

  @Test
  void fieldsThatShareADeadlineKeepTheirOrder() {
    TestNode primary = nodes.start();
    primary.ask("HSET synced a 1 b 2 c 3 d 4 e 5 f 6 g 7");
    primary.ask("HPEXPIREAT synced 9000000000000 FIELDS 3 a b c");
    primary.ask("HPEXPIREAT synced 8000000000000 FIELDS 2 d e");
    TestNode replica = nodes.replicaOf(primary.endpoint());
    Nodes.assertConverges(replica, primary);
    primary.call("EVAL", "redis.call('RESTORE', 'restored', 0, redis.call('DUMP', 'synced'))", "0");
    Nodes.assertConverges(replica, primary);

    for (TestNode node : List.of(primary, replica)) {
      assertThat(List.of(node.ask("HKEYS synced"), node.ask("HKEYS restored")))
          .containsOnly("[e, d, c, b, a, f, g]");
    }
  }

  @Test
  void expiredFieldsAreOnlyHiddenUntilThePrimaryMayDeleteThem() {
    TestNode primary = nodes.start();
    TestNode replica = nodes.replicaOf(primary.endpoint());
    List.of(
            "MULTI",
            "HSET mixed kept 1",
            "HSETEX mixed PX 1 FIELDS 1 gone 2",
            "HSETEX doomed PX 1 FIELDS 1 gone 2",
            "CLIENT PAUSE 600000 WRITE",
            "EXEC")
        .forEach(primary::ask);
    for (TestNode node : List.of(primary, replica)) {
      eventually(() -> assertThat(node.ask("HGETALL mixed")).isEqualTo("[kept, 1]"));
      assertThat(node.ask("HGET mixed gone")).isEqualTo("nil");
      assertThat(node.ask("EXISTS doomed")).isEqualTo("0");
      assertThat(node.ask("INFO keyspace")).contains("keys=2", "subexpiry=2");
    }

    primary.ask("CLIENT UNPAUSE");
    eventually(() -> assertThat(replica.ask("INFO keyspace")).contains("keys=1", "subexpiry=0"));
    assertThat(replica.ask("INFO commandstats")).contains("_hdel:calls=2,");
    assertThat(Nodes.info(primary, "expired_subkeys")).isEqualTo("2");
    assertThat(Nodes.info(replica, "expired_subkeys")).isEqualTo("0");
  }
}
