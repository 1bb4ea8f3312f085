package dev.redoubt.server.config;

import static dev.redoubt.protocol.config.Types.atLeast;
import static dev.redoubt.protocol.config.Types.endpointOrNoOne;
import static dev.redoubt.protocol.config.Types.integer;
import static dev.redoubt.protocol.config.Types.size;
import static dev.redoubt.protocol.config.Types.smallSize;
import static dev.redoubt.protocol.config.Types.text;
import static dev.redoubt.protocol.config.Types.yesNo;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Catalog;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Setting;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.TlsSettings;
import dev.redoubt.protocol.config.Types;
import dev.redoubt.server.declaration.EventClass;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings of a data node, besides {@link CommonSettings}. A public constant declares one. */
public final class NodeSettings {
  private static final long MB = 1 << 20;

  /** A key and a value of this size still fit one request, whose length is an {@code int}. */
  public static final long MAX_STRING_BYTES = 1000 * MB;

  public static final Setting<Integer> DATABASES =
      Setting.of("databases", integer(1, 1 << 16), 16)
          .describe("How many databases `SELECT` chooses from.");

  public static final Setting<Integer> IO_THREADS =
      Setting.of("io-threads", integer(0, 128), 0)
          .describe(
              "Threads that read, parse and write for clients; 0 chooses from the core count.");

  public static final Setting<Boolean> IO_URING =
      Setting.of("io-uring", yesNo(), true)
          .describe("Whether to serve clients through io_uring where the system allows it.");

  public static final Setting<Integer> IO_POLL_MICROS =
      Setting.of("io-poll-micros", integer(0, 1000), 50)
          .describe(
              "How long a thread polls before it sleeps, while a client sends one request straight"
                  + " after another. 0 saves processor time, and slows that client.");

  public static final Setting<Integer> TCP_BACKLOG =
      Setting.of("tcp-backlog", atLeast(0), 511)
          .describe("How many new connections may wait to be accepted.");

  public static final Setting<Long> PROTO_MAX_BULK_LEN =
      Setting.of("proto-max-bulk-len", size(MB, MAX_STRING_BYTES), 512 * MB)
          .mutable()
          .describe("The longest key, value or other argument.");

  public static final Setting<Long> CLIENT_QUERY_BUFFER_LIMIT =
      Setting.of("client-query-buffer-limit", size(MB, Long.MAX_VALUE), 1024 * MB)
          .mutable()
          .describe("The most unprocessed input that one client may have.");

  public static final Setting<OutputLimits> CLIENT_OUTPUT_BUFFER_LIMIT =
      Setting.of("client-output-buffer-limit", OutputLimits.TYPE, OutputLimits.DEFAULT)
          .mutable()
          .describe(
              "Unread output at which a `normal`, `replica` or `pubsub` client is dropped: at once"
                  + " past the hard size, after some seconds past the soft one. 0 is no limit.");

  public static final Setting<Boolean> RDB_COMPRESSION =
      Setting.of("rdbcompression", yesNo(), true)
          .mutable()
          .describe("Whether snapshots compress strings of 128 bytes to 1 MB.");

  public static final Setting<Boolean> RDB_CHECKSUM =
      Setting.of("rdbchecksum", yesNo(), true)
          .describe("Whether snapshots get a checksum. One that is there is always verified.");

  public static final Setting<RdbDialect> RDB_DIALECT =
      Setting.of("rdb-dialect", Types.oneOf(RdbDialect.class), RdbDialect.REDIS)
          .mutable()
          .describe(
              "Which of the two can open files and `DUMP` payloads that hold deadlines of hash"
                  + " fields. Both open all others.");

  public static final Setting<Set<EventClass>> NOTIFY_KEYSPACE_EVENTS =
      Setting.of("notify-keyspace-events", new EventClasses(), Set.of())
          .mutable()
          .describe(
              "Which changes to keys are published, and on which channels, in Redis's letters.");

  public static final Setting<Long> TRACKING_TABLE_MAX_KEYS =
      Setting.of("tracking-table-max-keys", Types.longAtLeast(0), 1_000_000L)
          .mutable()
          .describe(
              "How many keys are remembered for clients' caches before the oldest are invalidated;"
                  + " 0 for no limit.");

  public static final Setting<Long> SLOWLOG_LOG_SLOWER_THAN =
      Setting.of("slowlog-log-slower-than", Types.longAtLeast(-1), 10_000L)
          .alias("commandlog-execution-slower-than")
          .mutable()
          .describe(
              "Microseconds from which a command enters the slow log; -1 for never. Below the"
                  + " default, every command is timed, which costs some speed.");

  public static final Setting<Long> SLOWLOG_MAX_LEN =
      Setting.of("slowlog-max-len", Types.longAtLeast(0), 128L)
          .alias("commandlog-slow-execution-max-len")
          .mutable()
          .describe("How many commands the slow log keeps.");

  public static final Setting<Integer> SLOWLOG_ENTRY_MAX_ARGC =
      Setting.of("slowlog-entry-max-argc", atLeast(2), 32)
          .mutable()
          .describe("How many words of a command the slow log keeps.");

  public static final Setting<Long> SLOWLOG_ENTRY_MAX_STRING_LEN =
      Setting.of("slowlog-entry-max-string-len", Types.longAtLeast(1), 128L)
          .mutable()
          .describe("How many bytes of a word the slow log keeps.");

  public static final Setting<Long> LATENCY_MONITOR_THRESHOLD =
      Setting.of("latency-monitor-threshold", Types.longAtLeast(0), 0L)
          .mutable()
          .describe(
              "Milliseconds from which `LATENCY` records a delay; 0 for never. While it is set,"
                  + " every command is timed.");

  public static final Setting<Boolean> LATENCY_TRACKING =
      Setting.of("latency-tracking", yesNo(), true)
          .mutable()
          .describe("Whether each command has a histogram of its times.");

  public static final Setting<List<Double>> LATENCY_TRACKING_INFO_PERCENTILES =
      Setting.of("latency-tracking-info-percentiles", new Percentiles(), List.of(50.0, 99.0, 99.9))
          .mutable()
          .describe("The percentiles that `INFO latencystats` shows.");

  public static final Setting<Permission> ENABLE_DEBUG_COMMAND =
      Setting.of("enable-debug-command", Types.oneOf(Permission.class), Permission.NO)
          .describe("Who may use `DEBUG`: nobody, everybody, or clients on this machine.");

  public static final Setting<Permission> ENABLE_PROTECTED_CONFIGS =
      Setting.of("enable-protected-configs", Types.oneOf(Permission.class), Permission.NO)
          .describe(
              "Who may change `dir` and `dbfilename`: nobody, everybody, or clients on this"
                  + " machine.");

  public static final Setting<Integer> BUSY_REPLY_THRESHOLD =
      Setting.of("busy-reply-threshold", atLeast(0), 5000)
          .alias("lua-time-limit")
          .mutable()
          .describe(
              "Milliseconds after which a script makes other clients get `BUSY`; 0 for never.");

  public static final Setting<Integer> HASH_MAX_LISTPACK_ENTRIES =
      Setting.of("hash-max-listpack-entries", atLeast(0), 512)
          .alias("hash-max-ziplist-entries")
          .mutable()
          .describe("The most entries in a packed hash.");

  public static final Setting<Integer> HASH_MAX_LISTPACK_VALUE =
      Setting.of("hash-max-listpack-value", smallSize(), 64)
          .alias("hash-max-ziplist-value")
          .mutable()
          .describe("The longest entry in a packed hash.");

  public static final Setting<Integer> SET_MAX_LISTPACK_ENTRIES =
      Setting.of("set-max-listpack-entries", atLeast(0), 128)
          .mutable()
          .describe("The most entries in a packed set.");

  public static final Setting<Integer> SET_MAX_LISTPACK_VALUE =
      Setting.of("set-max-listpack-value", smallSize(), 64)
          .mutable()
          .describe("The longest entry in a packed set.");

  public static final Setting<Integer> ZSET_MAX_LISTPACK_ENTRIES =
      Setting.of("zset-max-listpack-entries", atLeast(0), 128)
          .alias("zset-max-ziplist-entries")
          .mutable()
          .describe("The most entries in a packed sorted set.");

  public static final Setting<Integer> ZSET_MAX_LISTPACK_VALUE =
      Setting.of("zset-max-listpack-value", smallSize(), 64)
          .alias("zset-max-ziplist-value")
          .mutable()
          .describe("The longest entry in a packed sorted set.");

  public static final Setting<Integer> SET_MAX_INTSET_ENTRIES =
      Setting.of("set-max-intset-entries", atLeast(0), 512)
          .mutable()
          .describe("The most members in a packed set of integers.");

  public static final Setting<Long> HLL_SPARSE_MAX_BYTES =
      Setting.of("hll-sparse-max-bytes", size(0, Long.MAX_VALUE), 3000L)
          .mutable()
          .describe("The size past which a HyperLogLog takes its dense form of 12 KB.");

  public static final Setting<Integer> LIST_MAX_LISTPACK_SIZE =
      Setting.of("list-max-listpack-size", integer(Integer.MIN_VALUE, Integer.MAX_VALUE), -2)
          .alias("list-max-ziplist-size")
          .mutable()
          .describe(
              "The size of a page of a list: a count of elements, or -1 to -5 for 4 to 64 KB.");

  public static final Setting<Long> STREAM_NODE_MAX_BYTES =
      Setting.of("stream-node-max-bytes", size(0, Long.MAX_VALUE), 4096L)
          .mutable()
          .describe("The size of a page of a stream, or 0 for no limit.");

  public static final Setting<Integer> STREAM_NODE_MAX_ENTRIES =
      Setting.of("stream-node-max-entries", atLeast(0), 100)
          .mutable()
          .describe("The most entries in a page of a stream, or 0 for no limit.");

  public static final Setting<Optional<Endpoint>> REPLICAOF =
      Setting.of("replicaof", endpointOrNoOne(), Optional.empty())
          .alias("slaveof")
          .describe("The primary that this node starts as a replica of.");

  public static final Setting<String> MASTERAUTH =
      Setting.of("masterauth", text(), "")
          .alias("primaryauth")
          .mutable()
          .secret()
          .describe("The primary's password.");

  public static final Setting<String> MASTERUSER =
      Setting.of("masteruser", text(), "")
          .alias("primaryuser")
          .mutable()
          .secret()
          .describe("The user that `masterauth` belongs to; empty for the default one.");

  public static final Setting<Boolean> REPLICA_READ_ONLY =
      Setting.of("replica-read-only", yesNo(), true)
          .alias("slave-read-only")
          .mutable()
          .describe("Whether a replica refuses writes from clients.");

  public static final Setting<Long> REPL_BACKLOG_SIZE =
      Setting.of("repl-backlog-size", size(0, Long.MAX_VALUE), 0L)
          .mutable()
          .describe(
              "How much recent history is kept, so that a replica can resume without a full sync;"
                  + " 0 follows the rate of writes.");

  public static final Setting<Long> REPL_SPILL_LIMIT =
      Setting.of("repl-spill-limit", size(0, Long.MAX_VALUE), 4096 * MB)
          .mutable()
          .describe("How much of the writes during a replica's full sync may wait in `dir`.");

  public static final Setting<Integer> REPL_TIMEOUT =
      Setting.of("repl-timeout", atLeast(1), 60)
          .mutable()
          .describe("Seconds of silence after which a replication link is given up.");

  public static final Setting<Integer> REPL_PING_REPLICA_PERIOD =
      Setting.of("repl-ping-replica-period", atLeast(1), 10)
          .alias("repl-ping-slave-period")
          .mutable()
          .describe("Seconds between a primary's pings to its replicas.");

  public static final Setting<Integer> REPLICA_PRIORITY =
      Setting.of("replica-priority", atLeast(0), 100)
          .alias("slave-priority")
          .mutable()
          .describe(
              "Sentinels prefer to promote the replica with the lowest number, and never one with"
                  + " 0.");

  public static final Setting<Integer> REPLICA_WARM_UP_DELAY =
      Setting.of("replica-warm-up-delay", atLeast(-1), 15)
          .describe(
              "Seconds after which a quiet replica has its code compiled for a promotion; -1 for"
                  + " never.");

  public static final Setting<String> REPLICA_ANNOUNCE_IP =
      Setting.of("replica-announce-ip", Types.hostOrEmpty(), "")
          .alias("slave-announce-ip")
          .mutable()
          .describe("The host that clients are told for this node, if not the one that peers see.");

  public static final Setting<Integer> REPLICA_ANNOUNCE_PORT =
      Setting.of("replica-announce-port", integer(0, Types.MAX_PORT), 0)
          .alias("slave-announce-port")
          .mutable()
          .describe("The port that clients are told for this node; 0 for `port`.");

  public static final Setting<Boolean> REPLICA_ANNOUNCED =
      Setting.of("replica-announced", yesNo(), true)
          .mutable()
          .describe(
              "Whether sentinels list this replica to clients. It can be promoted either way.");

  public static final Setting<Boolean> REPLICA_SERVE_STALE_DATA =
      Setting.of("replica-serve-stale-data", yesNo(), true)
          .alias("slave-serve-stale-data")
          .mutable()
          .describe("Whether a replica answers reads while its link is down.");

  public static final Setting<Integer> MIN_REPLICAS_TO_WRITE =
      Setting.of("min-replicas-to-write", atLeast(0), 0)
          .alias("min-slaves-to-write")
          .mutable()
          .describe(
              "A primary with fewer good replicas refuses writes. In a group, so many stay in the"
                  + " in-sync set.");

  public static final Setting<Integer> MIN_REPLICAS_MAX_LAG =
      Setting.of("min-replicas-max-lag", atLeast(0), 10)
          .alias("min-slaves-max-lag")
          .mutable()
          .describe(
              "Seconds of silence after which a replica is no longer good; 0 turns"
                  + " `min-replicas-to-write` off.");

  public static final Setting<Boolean> SENTINEL_MANAGED =
      Setting.of("sentinel-managed", yesNo(), false)
          .describe(
              "Acknowledge no write after starting until a sentinel has given this node its role.");

  public static final Setting<CommitMode> REPLICATION_COMMIT =
      Setting.of("replication-commit", Types.oneOf(CommitMode.class), CommitMode.SYNC)
          .mutable()
          .describe(
              "Whether a group's primary holds each reply until its in-sync replicas have the"
                  + " write. With `async`, a failover may lose writes.");

  public static final Setting<Integer> IN_SYNC_TIMEOUT_MILLISECONDS =
      Setting.of("in-sync-timeout-milliseconds", atLeast(100), 250)
          .mutable()
          .describe(
              "How long a primary waits for a silent in-sync replica before having it removed.");

  public static final Setting<Integer> LEASE_MILLISECONDS =
      Setting.of("lease-milliseconds", atLeast(50), 150)
          .mutable()
          .describe(
              "How long an acknowledgement lets a primary answer reads, and so how long its"
                  + " successor waits.");

  private NodeSettings() {}

  /** As in Redis, a lag of zero turns the requirement off. */
  public static int neededReplicas(Settings settings) {
    return settings.get(MIN_REPLICAS_MAX_LAG) == 0 ? 0 : settings.get(MIN_REPLICAS_TO_WRITE);
  }

  /** Reads the arguments of redis-server: {@code [FILE] [--name value]...}. */
  public static Settings load(List<String> arguments) {
    Settings settings =
        Settings.load(
            new Catalog(
                CommonSettings.class,
                TlsSettings.class,
                NodeSettings.class,
                MemorySettings.class,
                DiskSettings.class),
            arguments);
    DiskSettings.applyDefaults(settings);
    return settings;
  }
}
