package dev.redoubt.it.libraries;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Server;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.Consumer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.TransactionResult;
import io.lettuce.core.XAutoClaimArgs;
import io.lettuce.core.XGroupCreateArgs;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.XReadArgs.StreamOffset;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNode.class)
class LettuceIT {
  private final Server node;
  @AutoClose private final RedisClient client;
  private final RedisCommands<String, String> redis;

  LettuceIT(Server node) {
    this.node = node;
    client = RedisClient.create(RedisURI.create(Server.HOST, node.port()));
    client.setOptions(ClientOptions.builder().protocolVersion(ProtocolVersion.RESP3).build());
    redis = client.connect().sync();
  }

  @Test
  void readsResp3MapsSetsAndDoubles() {
    redis.hset("cart", Map.of("tea", "2", "café", "1"));
    redis.sadd("tags", "new", "sale");

    assertThat(redis.clientInfo()).contains(" resp=3 ", " lib-name=Lettuce");
    assertThat(redis.hgetall("cart")).isEqualTo(Map.of("tea", "2", "café", "1"));
    assertThat(redis.smembers("tags")).containsExactlyInAnyOrder("new", "sale");
    assertThat(redis.zincrby("board", 0.1, "ann")).isEqualTo(0.1);
    assertThat(redis.zscore("board", "bob")).isNull();
  }

  @Test
  void aSubscriberHearsChannelsPatternsAndShardsInOrder() {
    List<String> heard = new CopyOnWriteArrayList<>();
    var subscriber = client.connectPubSub();
    subscriber.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void message(String channel, String message) {
            heard.add(channel + " " + message);
          }

          @Override
          public void message(String pattern, String channel, String message) {
            heard.add(pattern + " " + message);
          }

          @Override
          public void smessage(String channel, String message) {
            heard.add("shard " + channel + " " + message);
          }
        });
    subscriber.sync().subscribe("news");
    subscriber.sync().psubscribe("sport.*");
    subscriber.sync().ssubscribe("orders");

    assertThat(redis.publish("news", "rain")).isEqualTo(1);
    assertThat(redis.publish("gossip", "unheard")).isZero();
    assertThat(redis.publish("sport.chess", "draw")).isEqualTo(1);
    assertThat(redis.spublish("orders", "lamp")).isEqualTo(1);

    eventually("the messages arrive").until(() -> heard.size() >= 3);
    assertThat(heard).containsExactly("news rain", "sport.* draw", "shard orders lamp");
  }

  @Test
  void aTransactionGoesOnPastAnErrorAtRunTime() {
    redis.multi();
    redis.set("name", "ann");
    redis.incr("name");
    redis.incr("visits");
    TransactionResult result = redis.exec();

    assertThat(result.<String>get(0)).isEqualTo("OK");
    assertThat(result.<Object>get(1)).isInstanceOf(RedisCommandExecutionException.class);
    assertThat(result.<Long>get(2)).isEqualTo(1);
  }

  @Test
  void aTransactionIsDiscardedWhenAWatchedKeyChanges() {
    redis.watch("balance");
    node.call("SET", "balance", "5");
    redis.multi();
    redis.set("balance", "100");

    assertThat(redis.exec().wasDiscarded()).isTrue();
    assertThat(redis.get("balance")).isEqualTo("5");
  }

  @Test
  @SuppressWarnings("unchecked") // Lettuce takes stream offsets as generic varargs.
  void aConsumerTakesOverWhatAnotherLeftPending() {
    redis.xgroupCreate(StreamOffset.latest("jobs"), "workers", XGroupCreateArgs.Builder.mkstream());
    var delivery =
        client
            .connect()
            .async()
            .xreadgroup(
                Consumer.from("workers", "ann"),
                XReadArgs.Builder.block(Patience.TIMEOUT),
                StreamOffset.lastConsumed("jobs"));
    eventually("the consumer waits").until(() -> node.info("blocked_clients").equals("1"));

    String id = redis.xadd("jobs", Map.of("resize", "cat.png"));

    assertThat(delivery.toCompletableFuture().join())
        .extracting(StreamMessage::getId)
        .containsExactly(id);
    var toBob =
        XAutoClaimArgs.Builder.xautoclaim(Consumer.from("workers", "bob"), Duration.ZERO, "0-0");
    assertThat(redis.xautoclaim("jobs", toBob).getMessages())
        .extracting(StreamMessage::getBody)
        .containsExactly(Map.of("resize", "cat.png"));
    assertThat(redis.xpending("jobs", "workers").getConsumerMessageCount())
        .isEqualTo(Map.of("bob", 1L));
    assertThat(redis.xack("jobs", "workers", id)).isEqualTo(1);
    assertThat(redis.xpending("jobs", "workers").getCount()).isZero();
  }
}
