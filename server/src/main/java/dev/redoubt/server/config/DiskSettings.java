package dev.redoubt.server.config;

import static dev.redoubt.protocol.config.Types.atLeast;
import static dev.redoubt.protocol.config.Types.fileName;
import static dev.redoubt.protocol.config.Types.oneOf;
import static dev.redoubt.protocol.config.Types.size;
import static dev.redoubt.protocol.config.Types.yesNo;

import dev.redoubt.protocol.config.Setting;
import dev.redoubt.protocol.config.Settings;
import java.util.List;

/** The settings for a node's files. A public constant declares one. */
public final class DiskSettings {
  public enum Fsync {
    ALWAYS,
    EVERYSEC,
    NO
  }

  public enum RestoreFrom {
    ASK,
    LOG,
    COPY
  }

  public static final Setting<List<SaveRule>> SAVE =
      Setting.of(
              "save",
              SaveRule.TYPE,
              List.of(new SaveRule(3600, 1), new SaveRule(300, 100), new SaveRule(60, 10_000)))
          .mutable()
          .describe(
              "Save a snapshot once so many seconds and changes have passed; empty for never.");

  public static final Setting<String> DBFILENAME =
      Setting.of("dbfilename", fileName(), "dump.rdb")
          .protect()
          .describe("The snapshot's name in `dir`. Nodes that share a `dir` need one each.");

  public static final Setting<Boolean> STOP_WRITES_ON_BGSAVE_ERROR =
      Setting.of("stop-writes-on-bgsave-error", yesNo(), true)
          .mutable()
          .describe("Whether writes are refused while `save` has rules and saving fails.");

  public static final Setting<Boolean> APPENDONLY =
      Setting.of("appendonly", yesNo(), true)
          .mutable()
          .describe("Whether writes are logged to a file. Left unset, `save \"\"` turns it off.");

  public static final Setting<String> APPENDFILENAME =
      Setting.of("appendfilename", fileName(), "appendonly.aof")
          .describe("What the names of the log's files begin with.");

  public static final Setting<String> APPENDDIRNAME =
      Setting.of("appenddirname", fileName(), "appendonlydir")
          .describe("The log's folder in `dir`.");

  public static final Setting<Fsync> APPENDFSYNC =
      Setting.of("appendfsync", oneOf(Fsync.class), Fsync.EVERYSEC)
          .mutable()
          .describe(
              "When the log is forced to disk: before replies, each second, or when the system"
                  + " chooses.");

  public static final Setting<Boolean> NO_APPENDFSYNC_ON_REWRITE =
      Setting.of("no-appendfsync-on-rewrite", yesNo(), false)
          .mutable()
          .describe("Whether `appendfsync everysec` rests while a snapshot is being written.");

  public static final Setting<Integer> AUTO_AOF_REWRITE_PERCENTAGE =
      Setting.of("auto-aof-rewrite-percentage", atLeast(0), 100)
          .mutable()
          .describe("Rewrite the log when it has grown by this much; 0 for never.");

  public static final Setting<Long> AUTO_AOF_REWRITE_MIN_SIZE =
      Setting.of("auto-aof-rewrite-min-size", size(0, Long.MAX_VALUE), 64L << 20)
          .mutable()
          .describe("A smaller log is rewritten only on request.");

  public static final Setting<Boolean> AOF_LOAD_TRUNCATED =
      Setting.of("aof-load-truncated", yesNo(), true)
          .mutable()
          .describe("Whether a log's torn tail is trimmed at start-up, or stops it.");

  public static final Setting<Boolean> AOF_TIMESTAMP_ENABLED =
      Setting.of("aof-timestamp-enabled", yesNo(), false)
          .mutable()
          .describe("Whether the log notes the time, for `redis-check-aof` to cut it at.");

  public static final Setting<RestoreFrom> RESTORE_FROM =
      Setting.of("restore-from", oneOf(RestoreFrom.class), RestoreFrom.ASK)
          .describe(
              "What to load when a file has been copied in beside the log. The other is kept"
                  + " aside; `ask` stops start-up.");

  public static final Setting<Integer> SHUTDOWN_TIMEOUT =
      Setting.of("shutdown-timeout", atLeast(0), 10)
          .mutable()
          .describe("Seconds that a stopping node waits for its replicas to catch up.");

  private DiskSettings() {}

  /** {@code save ""} is how users of Redis ask for a server that writes no files. */
  static void applyDefaults(Settings settings) {
    if (!settings.isGiven(APPENDONLY)) {
      // Set either way, so that CONFIG REWRITE saves it and a later change of save cannot flip it.
      settings.set(APPENDONLY, !settings.get(SAVE).isEmpty());
    }
  }
}
