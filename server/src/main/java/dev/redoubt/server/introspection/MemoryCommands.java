package dev.redoubt.server.introspection;

import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** {@code MEMORY}. Its figures are of the data, which lies outside the Java heap. */
final class MemoryCommands {
  private static final int DEFAULT_SAMPLES = 5;

  private static final long NOTABLE_BYTES = 64L << 20;

  private MemoryCommands() {}

  static void declare(CommandTable table) {
    CommandFamily server = table.family("server");
    server.command("MEMORY", "Shows where memory goes.").hasSubcommands();
    server
        .read("MEMORY|USAGE key [SAMPLES count]", "Counts the bytes that a key and its value take.")
        .key(KeyUse.INSPECT)
        .runs(MemoryCommands::usage);
    server
        .command("MEMORY|STATS", "Tells figures about the node's memory.")
        .runs(MemoryCommands::stats);
    server
        .command("MEMORY|MALLOC-STATS", "Describes the allocator and the Java heap.")
        .runs(call -> call.reply().verbatim(describeAllocator(call.keyspace())));
    server
        .command("MEMORY|DOCTOR", "Says whether memory is being wasted.")
        .runs(call -> call.reply().verbatim(advice(call.engine())));
    server
        .command("MEMORY|PURGE", "Gives the allocator's spare pages back to the system.")
        .runs(MemoryCommands::purge);
    Help.declare(server, "MEMORY");
  }

  private static void usage(Call call) {
    long samples = DEFAULT_SAMPLES;
    for (int i = 3; i < call.count(); i += 2) {
      if (!call.arg(i).is("SAMPLES") || call.integer(i + 1) < 0) {
        throw CommandException.syntax();
      }
      long asked = call.integer(i + 1);
      samples = asked == 0 ? Long.MAX_VALUE : asked;
    }
    Entry entry = call.database().open(call.arg(2));
    if (entry.exists()) {
      call.reply().integer(entry.footprintBytes(samples));
    } else {
      call.reply().nil();
    }
  }

  private static void stats(Call call) {
    Keyspace keyspace = call.keyspace();
    long used = keyspace.usedBytes();
    long keys = keyspace.databases().stream().mapToLong(Database::size).sum();
    Map<String, Long> figures = new LinkedHashMap<>();
    figures.put("peak.allocated", Math.max(used, call.engine().stats().peakBytes));
    figures.put("total.allocated", used);
    figures.put("clients.normal", call.engine().clientMemory().totalBytes());
    figures.put("keys.count", keys);
    figures.put("keys.bytes-per-key", keys == 0 ? 0 : used / keys);
    figures.put("dataset.bytes", used);
    figures.put("allocator.allocated", used);
    figures.put("allocator.active", keyspace.heldBytes());
    figures.put("allocator-fragmentation.bytes", keyspace.heldBytes() - used);
    call.reply().map(figures.size());
    figures.forEach(
        (name, figure) -> {
          call.reply().bulk(name);
          call.reply().integer(figure);
        });
  }

  private static String describeAllocator(Keyspace keyspace) {
    Runtime java = Runtime.getRuntime();
    return String.format(
        Locale.ROOT,
        """
        Data: %d bytes in blocks, within %d bytes taken from the system
        Java heap: %d bytes in use, of %d taken and at most %d
        """,
        keyspace.usedBytes(),
        keyspace.heldBytes(),
        java.totalMemory() - java.freeMemory(),
        java.totalMemory(),
        java.maxMemory());
  }

  private static String advice(Engine engine) {
    long used = engine.keyspace().usedBytes();
    long spare = engine.keyspace().heldBytes() - used;
    long buffered = engine.clientMemory().totalBytes();
    StringBuilder advice = new StringBuilder();
    if (spare > Math.max(NOTABLE_BYTES, used / 2)) {
      advice
          .append(spare >> 20)
          .append(
              " MB lie unused in partly filled pages, as after many deletions. New values of"
                  + " similar sizes will fill them.\n");
    }
    if (buffered > NOTABLE_BYTES) {
      advice
          .append(buffered >> 20)
          .append(" MB are held for clients. CLIENT LIST shows for which, as tot-mem.\n");
    }
    return advice.isEmpty()
        ? "Neither the allocator nor the clients' buffers waste much.\n"
        : advice.toString();
  }

  private static void purge(Call call) {
    call.keyspace().purge();
    call.reply().ok();
  }
}
