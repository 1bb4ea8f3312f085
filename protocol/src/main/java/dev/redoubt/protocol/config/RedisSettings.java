package dev.redoubt.protocol.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;

/**
 * Redis's settings that Redoubt has no behaviour for. Those that could change safety or meaning are
 * accepted only with the value that matches what Redoubt does; the rest are accepted and ignored.
 */
public final class RedisSettings {
  private static final Set<String> IGNORED =
      Set.copyOf(
          Splitter.on(CharMatcher.whitespace())
              .omitEmptyStrings()
              .splitToList(
                  """
                  active-defrag-cycle-max active-defrag-cycle-min
                  active-defrag-max-scan-fields
                  active-defrag-threshold-upper active-expire-effort
                  activerehashing always-show-logo aof-load-corrupt-tail-max-size
                  aof-rewrite-cpulist aof-rewrite-incremental-fsync
                  aof-use-rdb-preamble aof_rewrite_cpulist
                  array-slice-size array-sparse-kmax array-sparse-kmin
                  bgsave-cpulist
                  bgsave_cpulist bio-cpulist bio_cpulist
                  cluster-allow-pubsubshard-when-down cluster-allow-reads-when-down
                  cluster-allow-replica-migration cluster-announce-bus-port
                  cluster-announce-hostname cluster-announce-human-nodename cluster-announce-ip
                  cluster-announce-port cluster-announce-tls-port cluster-compatibility-sample-ratio
                  cluster-config-file cluster-link-sendbuf-limit cluster-migration-barrier
                  cluster-node-timeout cluster-port cluster-preferred-endpoint-type
                  cluster-replica-no-failover cluster-replica-validity-factor
                  cluster-require-full-coverage cluster-slave-no-failover
                  cluster-slave-validity-factor cluster-slot-migration-handoff-max-lag-bytes
                  cluster-slot-migration-write-pause-timeout cluster-slot-stats-enabled
                  crash-log-enabled crash-memcheck-enabled disable-thp dynamic-hz
                  enable-module-command
                  hide-user-data-from-log hz ignore-warnings
                  io-threads-do-reads jemalloc-bg-thread key-memory-histograms
                  lazyfree-lazy-eviction lazyfree-lazy-expire lazyfree-lazy-server-del
                  lazyfree-lazy-user-del lazyfree-lazy-user-flush
                  list-compress-depth locale-collate lookahead lua-replicate-commands
                  max-new-connections-per-cycle max-new-tls-connections-per-cycle
                  oom-score-adj oom-score-adj-values
                  pidfile proc-title-template propagation-error-behavior rdb-del-sync-files
                  rdb-save-incremental-fsync repl-backlog-ttl
                  repl-disable-tcp-nodelay repl-diskless-load repl-diskless-sync
                  repl-diskless-sync-delay repl-diskless-sync-max-replicas
                  replica-full-sync-buffer-limit replica-ignore-disk-write-errors
                  replica-lazy-flush sanitize-dump-payload server-cpulist
                  server_cpulist set-proc-title
                  slave-lazy-flush stream-idmp-duration
                  stream-idmp-maxsize syslog-facility syslog-ident tls-auth-clients
                  tls-auth-clients-user tls-ca-cert-dir tls-ca-cert-file tls-cert-file tls-ciphers
                  tls-ciphersuites tls-client-cert-file tls-client-key-file tls-client-key-file-pass
                  tls-cluster tls-dh-params-file tls-key-file tls-key-file-pass
                  tls-prefer-server-ciphers tls-protocols tls-session-cache-size
                  tls-session-cache-timeout tls-session-caching
                  unixsocketperm vset-force-single-threaded-execution
                  """));

  private RedisSettings() {}

  /** Returns the names that are accepted with any value, and have no effect. */
  public static Set<String> ignored() {
    return IGNORED;
  }

  /** Returns the settings that are accepted with one value only. */
  public static List<Setting<?>> fixed() {
    String tls = "Redoubt has no TLS yet";
    return List.of(
        only("bind-source-addr", "", "Redoubt lets the system choose source addresses"),
        only("cluster-enabled", "no", "Redoubt has no cluster mode"),
        only("daemonize", "no", "Redoubt runs in the foreground"),
        only("loadmodule", "", "Redoubt loads no modules"),
        only("maxmemory-clients", "0", "Redoubt bounds each client by its own limits only"),
        only("rename-command", "", "Redoubt cannot rename commands yet"),
        only("shutdown-on-sigint", "default", "Redoubt has one way to shut down"),
        only("shutdown-on-sigterm", "default", "Redoubt has one way to shut down"),
        only("socket-mark-id", "0", "Redoubt cannot mark sockets"),
        only("supervised", "no", "Redoubt does not notify a supervisor yet"),
        only("syslog-enabled", "no", "Redoubt logs to standard output or logfile"),
        only("tls-port", "0", tls),
        only("tls-replication", "no", tls),
        only("unixsocket", "", "Redoubt has no Unix sockets yet"));
  }

  private static Setting<?> only(String name, String value, String reason) {
    return accepting(name, value).fixed(reason).describe(reason);
  }

  private static Setting.Builder<List<String>> accepting(String name, String value) {
    return Setting.of(name, Types.words("text"), List.of(value)).mutable();
  }
}
