package dev.redoubt.benchmark.workload;

import static dev.redoubt.benchmark.workload.Workload.Trait.GROWS;
import static dev.redoubt.benchmark.workload.Workload.Trait.LATENCY;
import static dev.redoubt.benchmark.workload.Workload.Trait.MISSES;

import java.util.List;

/** Strings and keys, and with them the shapes of traffic: sizes, connections, TLS, transactions. */
final class StringRows {
  private static final String GET = "GET key:{key}";
  private static final String SET = "SET key:{key} {8B}";

  private static final DataSet TINY = strings(1_000_000, "8B");
  private static final DataSet KILOBYTE = strings(100_000, "1KB");
  private static final DataSet LARGE = strings(1_000, "100KB");
  private static final DataSet MEGABYTE = strings(100, "1MB");
  private static final DataSet HUGE = strings(8, "10MB");
  private static final DataSet COUNTERS =
      DataSet.over("key", 100_000).fill("SET count:{key} 1", "SET price:{key} 1.5");
  private static final DataSet SESSIONS =
      DataSet.over("key", 200_000).fill("SET key:{key} {32B} EX 3600");

  static final List<Workload> ALL =
      List.of(
          TINY.row("get-8b", GET),
          TINY.row("set-8b", SET),
          TINY.row("get-set-skewed", "GET key:{~key}", "SET key:{~key} {8B}"),
          TINY.row("get-set-depth-16", GET, SET).depth(16),
          TINY.row("get-set-1-connection", GET, SET).connections(1).depth(1),
          TINY.row("get-set-50-connections", GET, SET).depth(1),
          TINY.row("get-set-5000-connections", GET, SET).connections(5_000).depth(1),
          TINY.row("mget-10", "MGET" + " key:{key}".repeat(10)).depth(16),
          TINY.row("mget-1000", "MGET" + " key:{key}".repeat(1_000)).heavy(),
          TINY.row("mset-10", "MSET" + " key:{key} {8B}".repeat(10)).depth(16),
          TINY.row("exists-type-strlen", "EXISTS key:{key}", "TYPE key:{key}", "STRLEN key:{key}"),
          TINY.row(
              "set-rename-del", "SET a:{next} {8B}; RENAME a:{=next} b:{=next}; DEL b:{=next}"),
          TINY.row("scan-1000", "SCAN " + Notation.ANY_CURSOR + " COUNT 1000").heavy(),
          TINY.row("multi-exec", "MULTI; " + GET + "; " + SET + "; " + SET + "; EXEC").depth(16),
          TINY.row(
                  "watch-exec", "WATCH key:{key}; GET key:{=key}; MULTI; SET key:{=key} {8B}; EXEC")
              .depth(16)
              .with(MISSES),
          TINY.row("tls-get-set", GET, SET).on(Stage.TLS),
          TINY.row("tls-get-set-unpipelined", GET, SET).depth(1).on(Stage.TLS),
          TINY.row("latency-get-set", GET, SET).depth(1).with(LATENCY),
          TINY.row("latency-get-set-depth-16", GET, SET).depth(16).with(LATENCY),
          KILOBYTE.row("get-1kb", GET).depth(16),
          KILOBYTE.row("set-1kb", "SET key:{key} {1KB}").depth(16),
          KILOBYTE.row(
              "getrange-setrange",
              "GETRANGE key:{key} 100 131",
              "SETRANGE key:{key} {100..999} {8B}"),
          KILOBYTE.row("dump-1kb", "DUMP key:{key}").depth(8),
          KILOBYTE.row("copy-1kb", "COPY key:{key} spare REPLACE"),
          KILOBYTE.row("keys-100k", "KEYS key:*77").heavy(),
          LARGE.row("get-100kb", GET).depth(1),
          LARGE.row("set-100kb", "SET key:{key} {100KB}").depth(1),
          LARGE.row("mget-100kb", "MGET" + " key:{key}".repeat(4)).heavy(),
          DataSet.EMPTY
              .row(
                  "append-16kb",
                  "APPEND log:{next} {16KB}; "
                      + "APPEND log:{=next} {16KB}; ".repeat(63)
                      + "DEL log:{=next}")
              .heavy(),
          MEGABYTE.row("expire-persist-1mb", "EXPIRE key:{key} 3600; PERSIST key:{=key}"),
          MEGABYTE
              .row("rename-1mb", "RENAME key:{key} spare; RENAME spare key:{=key}")
              .connections(1),
          MEGABYTE.row("set-1mb", "SET key:{key} {1MB}").heavy(),
          HUGE.row("get-10mb", GET).heavy(),
          HUGE.row("set-10mb", "SET key:{key} {10MB}").heavy(),
          COUNTERS.row("incr", "INCR count:{key}"),
          COUNTERS.row("incrbyfloat", "INCRBYFLOAT price:{key} 0.25"),
          SESSIONS.row("set-ex", "SET key:{key} {32B} EX 3600"),
          SESSIONS.row(
              "expire-ttl-getex",
              "EXPIRE key:{key} 3600",
              "TTL key:{key}",
              "GETEX key:{key} EX 3600"),
          DataSet.EMPTY.row("insert-new-keys", "SET key:{next} {32B}").with(GROWS));

  private StringRows() {}

  private static DataSet strings(int count, String size) {
    return DataSet.over("key", count).fill("SET key:{key} {" + size + "}");
  }
}
