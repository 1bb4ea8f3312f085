package dev.redoubt.it.failover;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Server;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RSet;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.redisson.config.SentinelServersConfig;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.exceptions.JedisException;

/**
 * An application that adds unique values to a set, knowing only its sentinels. For a slow machine,
 * Jedis waits longer for a sentinel than by default, and Redisson has smaller pools.
 */
final class Writer implements AutoCloseable {
  static final String KEY = "values";

  private static final int WRITES_PER_STAGE = 100;

  /** Keeps a client that is refused at once from taking the processor from the failover. */
  private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(10);

  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final String name;
  private final Runnable closeClient;
  private final Thread thread;
  private volatile boolean stopping;

  private Writer(String name, Consumer<String> add, Runnable closeClient) {
    this.name = name;
    this.closeClient = closeClient;
    thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> keepWriting(add));
  }

  static Writer jedis(Group group) {
    var patient =
        DefaultJedisClientConfig.builder()
            .timeoutMillis((int) Patience.TIMEOUT.toMillis())
            .serverDefaultProtocol() // As by default.
            .build();
    RedisSentinelClient client =
        RedisSentinelClient.builder()
            .masterName(Group.NAME)
            .sentinelClientConfig(patient)
            .sentinels(group.sentinelAddresses().stream().map(HostAndPort::from).collect(toSet()))
            .build();
    return new Writer("Jedis", value -> client.sadd(KEY, value), client::close);
  }

  static Writer lettuce(Group group) {
    RedisURI.Builder uri = RedisURI.builder().withSentinelMasterId(Group.NAME);
    group.sentinels().forEach(sentinel -> uri.withSentinel(Server.HOST, sentinel.port()));
    RedisClient client = RedisClient.create(uri.build());
    var commands = client.connect().sync();
    return new Writer("Lettuce", value -> commands.sadd(KEY, value), client::shutdown);
  }

  static Writer redisson(Group group) {
    var config = new Config();
    SentinelServersConfig servers = config.useSentinelServers().setMasterName(Group.NAME);
    // Its defaults are 32 threads, and 24 connections to each node.
    config.setNettyThreads(2);
    servers.setMasterConnectionMinimumIdleSize(1).setSlaveConnectionMinimumIdleSize(1);

    group.sentinelAddresses().forEach(address -> servers.addSentinelAddress("redis://" + address));
    // It will not start while a member is late, or one sentinel misses the others.
    RedissonClient client =
        eventually("Redisson starts").until(() -> Redisson.create(config), _ -> true);
    RSet<String> values = client.getSet(KEY, StringCodec.INSTANCE);
    return new Writer("Redisson", values::add, client::shutdown);
  }

  static Writer spring(Group group) {
    var connections =
        new LettuceConnectionFactory(
            new RedisSentinelConfiguration(Group.NAME, group.sentinelAddresses()));
    connections.start();
    var template = new StringRedisTemplate(connections);
    return new Writer(
        "Spring", value -> template.opsForSet().add(KEY, value), connections::destroy);
  }

  void start() {
    thread.start();
  }

  Set<String> acknowledged() {
    return Set.copyOf(acknowledged);
  }

  void awaitMoreWrites() {
    int target = acknowledged.size() + WRITES_PER_STAGE;
    eventually(name + " writes").until(() -> acknowledged.size() >= target);
  }

  @Override
  public void close() throws InterruptedException {
    stopping = true;
    thread.join();
    closeClient.run();
  }

  private void keepWriting(Consumer<String> add) {
    while (!stopping) {
      String value = UUID.randomUUID().toString();
      try {
        add.accept(value);
        acknowledged.add(value);
      } catch (JedisException
          | RedisException
          | org.redisson.client.RedisException
          | DataAccessException _) {
        // Nothing is promised of this value, and the next goes to whoever leads.
        Uninterruptibles.sleepUninterruptibly(PAUSE_AFTER_ERROR);
      }
    }
  }
}
