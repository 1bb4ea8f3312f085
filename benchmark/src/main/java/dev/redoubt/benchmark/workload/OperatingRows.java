package dev.redoubt.benchmark.workload;

import static dev.redoubt.benchmark.workload.Workload.Trait.LATENCY;
import static dev.redoubt.benchmark.workload.Workload.Trait.MISSES;
import static dev.redoubt.benchmark.workload.Workload.Trait.RECONNECTS;

import java.util.List;

/**
 * A server's circumstances: mixed traffic, expiry, eviction, the log, replicas and a cold start.
 */
final class OperatingRows {
  private static final String SET = "SET key:{key} {32B}";

  /** Each of these is valid on an empty server too, and none grows without bound. */
  private static final String[] APPLICATION = {
    "GET key:{key}",
    "GET key:{~key}",
    "MGET key:{key} key:{key} key:{key}",
    SET,
    "SET key:{key} {32B} EX 3600",
    "EXPIRE key:{key} 3600",
    "TTL key:{key}",
    "EXISTS key:{key}",
    "INCR count:{user}",
    "SET note:{user} {8B}; APPEND note:{=user} {8B}; DEL note:{=user}",
    "HGET h:{user} f{item}",
    "HSET h:{user} f{item} {16B}",
    "HGETALL h:{user}",
    "LPUSH l:{user} item-{item}; LTRIM l:{=user} 0 9",
    "LRANGE l:{user} 0 -1",
    "LPUSH queue {32B}; RPOP queue",
    "SADD s:{user} m{item}",
    "SISMEMBER s:{user} m{item}",
    "ZADD board {100000..999999} u{user}",
    "ZREVRANK board u{user}",
    "ZREVRANGE board 0 9 WITHSCORES",
    "XADD events MAXLEN ~ 1000 * user {user}",
    "SETBIT seen 1{user} 1",
    "PFADD visitors u{user}",
    "PUBLISH news {32B}",
    "MULTI; INCR count:{user}; EXPIRE count:{=user} 3600; EXEC",
    "EVALSHA {unlock.lua} 1 key:{key} token",
    "PING"
  };

  private static final DataSet UNFILLED =
      DataSet.over("key", 100_000).and("user", 5_000).and("item", 10);
  private static final DataSet FILLED =
      UNFILLED.fill(
          SET,
          "HSET h:{user} f{item} {16B}; RPUSH l:{user} item-{item}; SADD s:{user} m{item}",
          "ZADD board {100000..999999} u{user}");
  private static final DataSet KEYS = DataSet.over("key", 50_000).fill(SET);

  /** It is filled with about three times what fits. */
  private static final DataSet FULL_CACHE =
      DataSet.over("key", 300_000)
          .setting("maxmemory", "32mb")
          .setting("maxmemory-policy", "allkeys-lru")
          .fill("SET old:{key} {256B}");

  static final Workload MIX = application(FILLED, "mix");

  static final List<Workload> ALL =
      List.of(
          MIX,
          application(FILLED, "mix-unpipelined").depth(1),
          application(FILLED, "latency-mix").depth(1).with(LATENCY),
          // The range bounds the keys of a server that expires them more slowly than they come.
          DataSet.over("key", 1_000_000).row("expiry", SET + " PX 20"),
          FULL_CACHE.row("eviction", "SET key:{next} {256B}").depth(16),
          KEYS.setting("notify-keyspace-events", "KEA")
              .row("keyspace-events", SET)
              .depth(16)
              .heardBy(1, "SUBSCRIBE __keyevent@0__:set"),
          DataSet.EMPTY.row("info", "INFO").heavy(),
          KEYS.row("connect-get-close", "GET key:{key}").depth(1).with(RECONNECTS),
          logged("no").row("log-fsync-no", SET),
          logged("everysec").row("log-fsync-everysec", SET),
          logged("always").row("log-fsync-always", SET).depth(16),
          logged("always").row("log-fsync-always-unpipelined", SET).depth(1),
          // Only Redoubt waits for its replicas in the first of these.
          KEYS.row("replicated-set", SET).depth(16).on(Stage.REPLICATED),
          KEYS.row("replicated-set-wait", SET + "; WAIT 2 0").depth(1).on(Stage.REPLICATED),
          application(UNFILLED, "mix-after-start").on(Stage.STARTED),
          application(FILLED, "mix-after-early-promotion").on(Stage.PROMOTED_EARLY),
          application(FILLED, "mix-after-promotion").on(Stage.PROMOTED));

  private OperatingRows() {}

  private static Workload application(DataSet data, String name) {
    return data.row(name, APPLICATION).depth(32).with(MISSES);
  }

  /** Without rewrites, which would fall into the turn of one server and not another's. */
  private static DataSet logged(String fsync) {
    return KEYS.setting("auto-aof-rewrite-percentage", "0")
        .setting("appendfsync", fsync)
        .setting("appendonly", "yes");
  }
}
