package dev.redoubt.server.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigVariantsTest {
  /** Every directive that is active in a stock file of Redis 5 to 8, Valkey or Debian. */
  private static final String STOCK =
      """
      acllog-max-len 128
      activerehashing yes
      always-show-logo yes
      aof-load-truncated yes
      aof-rewrite-incremental-fsync yes
      aof-timestamp-enabled no
      aof-use-rdb-preamble yes
      appenddirname "appendonlydir"
      appendfilename "appendonly.aof"
      appendfsync everysec
      appendonly no
      array-slice-size 4096
      array-sparse-kmax 10
      array-sparse-kmin 5
      auto-aof-rewrite-min-size 64mb
      auto-aof-rewrite-percentage 100
      bind 127.0.0.1 -::1
      client-output-buffer-limit normal 0 0 0
      client-output-buffer-limit pubsub 32mb 8mb 60
      client-output-buffer-limit replica 256mb 64mb 60
      daemonize yes
      databases 16
      dbfilename dump.rdb
      dir ./
      disable-thp yes
      dual-channel-replication-enabled no
      dynamic-hz yes
      hash-max-listpack-entries 512
      hash-max-listpack-value 64
      hash-max-ziplist-entries 512
      hash-max-ziplist-value 64
      hide-user-data-from-log yes
      hll-sparse-max-bytes 3000
      hz 10
      jemalloc-bg-thread yes
      latency-monitor-threshold 0
      lazyfree-lazy-eviction no
      lazyfree-lazy-expire no
      lazyfree-lazy-server-del no
      lazyfree-lazy-user-del no
      lazyfree-lazy-user-flush no
      list-compress-depth 0
      list-max-listpack-size -2
      list-max-ziplist-size -2
      locale-collate ""
      logfile ""
      loglevel notice
      lua-time-limit 5000
      no-appendfsync-on-rewrite no
      notify-keyspace-events ""
      oom-score-adj no
      oom-score-adj-values 0 200 800
      pidfile /run/node.pid
      port 6379
      proc-title-template "{title} {listen-addr} {server-mode}"
      protected-mode yes
      rdb-del-sync-files no
      rdb-save-incremental-fsync yes
      rdbchecksum yes
      rdbcompression yes
      repl-disable-tcp-nodelay no
      repl-diskless-load disabled
      repl-diskless-sync no
      repl-diskless-sync-delay 5
      repl-diskless-sync-max-replicas 0
      replica-lazy-flush no
      replica-priority 100
      replica-read-only yes
      replica-serve-stale-data yes
      save 300 10
      save 60 10000
      save 900 1
      set-max-intset-entries 512
      set-max-listpack-entries 128
      set-max-listpack-value 64
      set-proc-title yes
      slowlog-log-slower-than 10000
      slowlog-max-len 128
      stop-writes-on-bgsave-error yes
      stream-node-max-bytes 4096
      stream-node-max-entries 100
      supervised no
      tcp-backlog 511
      tcp-keepalive 300
      timeout 0
      zset-max-listpack-entries 128
      zset-max-listpack-value 64
      zset-max-ziplist-entries 128
      zset-max-ziplist-value 64
      """;

  private static final Map<String, UnaryOperator<String>> VARIANTS =
      Map.of(
          "Windows", text -> "\ufeff" + text.replace("\n", "\r\n"),
          "CR", text -> text.replace('\n', '\r'),
          "no last line ending", String::strip,
          "tabs", text -> text.replace(' ', '\t'),
          "padding", text -> eachLine(text, line -> "  " + line.replace(" ", "   ") + " \t\n"),
          "comments", text -> eachLine(text, line -> " # it's \"caf\u00e9\n" + line),
          "capitals", text -> eachLine(text, ConfigVariantsTest::shout),
          "quotes", text -> text.replaceAll("(?m) ([\\w./]+)$", " '$1'"),
          "units", text -> text.replace("64mb", "65536KB").replace("bytes 4096", "bytes 4kb"),
          "old names", text -> text.replace("replica-", "slave-").replace("replica ", "slave "));

  @TempDir Path folder;

  @Test
  void theStockDirectivesAreHonouredOrListed() throws IOException {
    Settings settings = load(STOCK);

    assertThat(settings.get(CommonSettings.DAEMONIZE)).isTrue();
    assertThat(settings.get(DiskSettings.APPENDONLY)).isFalse();
    assertThat(settings.render(DiskSettings.SAVE)).isEqualTo("300 10 60 10000 900 1");
    assertThat(settings.ignored())
        .contains("hz", "dual-channel-replication-enabled")
        .doesNotContain("pidfile");
  }

  @Test
  void ordinaryVariantsGiveTheSameSettings() throws IOException {
    // So that a line that is passed over cannot hide behind its default.
    String clean = STOCK.replace(" 128\n", " 129\n").replace(" 100\n", " 99\n") + "timeout 9\n";
    for (var variant : VARIANTS.entrySet()) {
      String text = variant.getValue().apply(clean);

      assertThat(text).as(variant.getKey()).isNotEqualTo(clean);
      assertThat(valuesOf(load(text))).as(variant.getKey()).isEqualTo(valuesOf(load(clean)));
    }
  }

  static Map<String, String> valuesOf(Settings settings) {
    var values = new TreeMap<String, String>();
    settings.catalog().settings().forEach(it -> values.put(it.name(), settings.render(it)));
    return values;
  }

  /** File names keep their case. */
  private static String shout(String line) {
    int end = line.matches("\\S*(file|name) .*") ? line.indexOf(' ') : line.length();
    return Ascii.toUpperCase(line.substring(0, end)) + line.substring(end);
  }

  private static String eachLine(String text, UnaryOperator<String> change) {
    return text.lines().map(change).collect(joining("\n"));
  }

  private Settings load(String text) throws IOException {
    return NodeSettings.load(List.of(Files.writeString(folder.resolve("a.conf"), text).toString()));
  }
}
