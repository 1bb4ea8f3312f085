package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.STALE;

import dev.redoubt.bytes.Libc;
import dev.redoubt.protocol.net.Seats;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Stats;
import dev.redoubt.server.storage.Database;
import java.math.BigDecimal;
import java.time.Duration;

/** {@code INFO}, and the engine's share of it. What is not measured is left out, not made up. */
final class InfoCommand {
  private static final long SAMPLE_NANOS = Duration.ofSeconds(1).toNanos();

  private final Engine engine;
  private long sampledNanos = System.nanoTime();
  private long sampledCommands;

  private InfoCommand(Engine engine) {
    this.engine = engine;
  }

  static void declare(Engine engine) {
    InfoReport report = engine.info();
    engine
        .commands()
        .family("server", Category.DANGEROUS)
        .command("INFO [section...]", "Reports the node's state and counts.")
        .flags(LOADING, STALE)
        .runs(
            call -> {
              call.reply().verbatim(report.render(call.args().texts(1)));
              // It is needed most when nothing can commit, so its counts of keys must not hold it
              // back.
              call.keyspace().forgetWideRead();
            });

    InfoCommand info = new InfoCommand(engine);
    engine.housekeeping().add(info::sample);
    report.add(Section.CLIENTS, info::clients);
    report.add(Section.MEMORY, info::memory);
    report.add(Section.STATS, info::stats);
    report.add(Section.CPU, InfoCommand::cpu);
    report.add(Section.CLUSTER, fields -> fields.put("cluster_enabled", false));
    report.add(Section.KEYSPACE, info::keyspace);
  }

  private boolean sample() {
    Stats stats = engine.stats();
    stats.peakBytes = Math.max(stats.peakBytes, engine.keyspace().usedBytes());
    long elapsed = System.nanoTime() - sampledNanos;
    if (elapsed >= SAMPLE_NANOS) {
      stats.commandsPerSecond =
          Math.round(Math.max(0, stats.commands - sampledCommands) * 1e9 / elapsed);
      sampledCommands = stats.commands;
      sampledNanos += elapsed;
    }
    return false;
  }

  private void clients(Fields fields) {
    fields.put("connected_clients", engine.clients().count());
    fields.put("maxclients", Seats.count(engine.settings()));
    fields.put("blocked_clients", engine.clients().suspendedCount());
    fields.put("watching_clients", engine.watches().watchingClients());
    fields.put("total_watched_keys", engine.watches().watchedKeys());
    fields.put("total_blocking_keys", engine.blocking().keys());
    fields.put("total_blocking_keys_on_nokey", engine.blocking().keysWakingOnLoss());
  }

  private void memory(Fields fields) {
    sample();
    putBytes(fields, "used_memory", engine.keyspace().usedBytes());
    ProcessUsage.residentBytes().ifPresent(bytes -> putBytes(fields, "used_memory_rss", bytes));
    putBytes(fields, "used_memory_peak", engine.stats().peakBytes);
    fields.put("mem_not_counted_for_evict", 0); // No buffer is part of used_memory.
    fields.put("allocator_allocated", engine.keyspace().usedBytes());
    fields.put("allocator_active", engine.keyspace().heldBytes());
    putBytes(fields, "maxmemory", engine.settings().get(MemorySettings.MAXMEMORY));
    fields.put("maxmemory_policy", engine.settings().render(MemorySettings.MAXMEMORY_POLICY));
    fields.put("mem_clients_normal", engine.clientMemory().totalBytes());
  }

  private void stats(Fields fields) {
    Stats stats = engine.stats();
    fields.put("total_connections_received", stats.connections);
    fields.put("total_commands_processed", stats.commands);
    fields.put("instantaneous_ops_per_sec", stats.commandsPerSecond);
    fields.put("total_net_input_bytes", stats.inputBytes);
    fields.put("total_net_output_bytes", stats.outputBytes);
    fields.put("rejected_connections", stats.rejectedConnections);
    fields.put("expired_subkeys", stats.expiredFields);
    fields.put("expired_keys", stats.expiredKeys);
    fields.put("evicted_clients", stats.evictedClients);
    fields.put("keyspace_hits", stats.keyspaceHits);
    fields.put("keyspace_misses", stats.keyspaceMisses);
    fields.put("total_error_replies", stats.errorReplies);
    fields.put("client_query_buffer_limit_disconnections", stats.inputLimitDisconnections);
    fields.put("client_output_buffer_limit_disconnections", stats.outputLimitDisconnections);
  }

  private static void cpu(Fields fields) {
    Libc.Usage usage = Libc.usage();
    fields.put("used_cpu_sys", BigDecimal.valueOf(usage.systemMicros(), 6));
    fields.put("used_cpu_user", BigDecimal.valueOf(usage.userMicros(), 6));
  }

  private void keyspace(Fields fields) {
    for (Database database : engine.keyspace().databases()) {
      if (database.size() > 0) {
        fields.put(
            "db" + database.number(),
            "keys="
                + database.size()
                + ",expires="
                + database.timedKeys()
                + ",avg_ttl="
                + database.averageTtlMillis()
                + ",subexpiry="
                + database.hashesWithTimedFields());
      }
    }
  }

  private static void putBytes(Fields fields, String name, long bytes) {
    int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    double scaled = (double) bytes / (1L << (10 * unit));
    fields.put(name, bytes);
    fields.put(
        name + "_human",
        unit == 0 ? bytes + "B" : Fields.twoDecimals(scaled) + "BKMGTPE".charAt(unit));
  }
}
