package dev.redoubt.it.libraries;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static redis.clients.jedis.args.ListDirection.LEFT;
import static redis.clients.jedis.args.ListDirection.RIGHT;

import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Server;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.csc.CacheConfig;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.ZRangeParams;
import redis.clients.jedis.resps.Tuple;

@ExtendWith(SharedNode.class)
class JedisIT {
  private static final JedisClientConfig PATIENT =
      DefaultJedisClientConfig.builder()
          .timeoutMillis(Math.toIntExact(Patience.TIMEOUT.toMillis()))
          .build();

  private final Server node;
  @AutoClose private final RedisClient client;

  JedisIT(Server node) {
    this.node = node;
    client =
        RedisClient.builder().hostAndPort(Server.HOST, node.port()).clientConfig(PATIENT).build();
  }

  @Test
  void aPipelineFillsProfilesAndALeaderboard() {
    try (var pipeline = client.pipelined()) {
      for (int i = 0; i < 1000; i++) {
        pipeline.hset("player:" + i, "level", "" + i);
        pipeline.zadd("board", i / 2.0, "player:" + i);
      }
    }

    assertThat(client.zrangeWithScores("board", ZRangeParams.zrangeParams(0, 1).rev()))
        .containsExactly(new Tuple("player:999", 499.5), new Tuple("player:998", 499.0));
    assertThat(client.hgetAll("player:7")).containsEntry("level", "7");
    assertThat(client.scanIteration(100, "player:*").collect(new HashSet<>())).hasSize(1000);
  }

  @Test
  void buyersUnderWatchSellEachItemOnce() throws Exception {
    client.set("stock", "50");

    List<Integer> bought = Crowd.of(4, this::buyUntilSoldOut);

    assertThat(bought.stream().mapToInt(Integer::intValue).sum()).isEqualTo(50);
    assertThat(client.get("stock")).isEqualTo("0");
  }

  private int buyUntilSoldOut() {
    try (var buyer = new Jedis(Server.HOST, node.port(), PATIENT)) {
      int bought = 0;
      while (true) {
        buyer.watch("stock");
        if (Integer.parseInt(buyer.get("stock")) <= 0) {
          return bought;
        }
        var purchase = buyer.multi();
        purchase.decr("stock");
        if (purchase.exec() != null) {
          bought++;
        }
      }
    }
  }

  @Test
  void aWaitingWorkerGetsTheNextJob() {
    var job = CompletableFuture.supplyAsync(() -> client.blmove("jobs", "taken", LEFT, RIGHT, 60));
    eventually("the worker waits").until(() -> node.info("blocked_clients").equals("1"));

    client.rpush("jobs", "resize", "mail");

    assertThat(job.join()).isEqualTo("resize");
    assertThat(client.lrange("taken", 0, -1)).containsExactly("resize");
    assertThat(client.lrange("jobs", 0, -1)).containsExactly("mail");
  }

  @Test
  void aCachedScriptReleasesOnlyItsOwnLock() {
    String release =
        client.scriptLoad(
            "return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1]) or 0");
    client.set("lock", "mine", SetParams.setParams().nx());

    assertThat(client.evalsha(release, 1, "lock", "theirs")).isEqualTo(0L);
    assertThat(client.evalsha(release, 1, "lock", "mine")).isEqualTo(1L);

    client.scriptFlush();
    assertThatThrownBy(() -> client.evalsha(release, 1, "lock", "mine"))
        .isInstanceOf(JedisNoScriptException.class);
  }

  @Test
  void aClientSideCacheHearsOfAChange() {
    client.set("price", "10");
    try (RedisClient caching =
        RedisClient.builder()
            .hostAndPort(Server.HOST, node.port())
            .clientConfig(PATIENT)
            .cacheConfig(CacheConfig.builder().build())
            .build()) {
      assertThat(List.of(caching.get("price"), caching.get("price"))).containsOnly("10");
      assertThat(caching.getCache().getStats().getHitCount()).isEqualTo(1);

      client.set("price", "12");

      eventually("the cache is invalidated").until(() -> caching.get("price").equals("12"));
    }
  }
}
