package dev.redoubt.server.command;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_CACHE;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_INSERT;

import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.hyperloglog.CorruptRunsException;
import dev.redoubt.server.storage.hyperloglog.HyperLogLog;
import dev.redoubt.server.storage.hyperloglog.Union;

/** Estimating how many different elements have been seen. */
final class HyperLogLogCommands {
  private static final String CORRUPT = "INVALIDOBJ Corrupted HLL object detected";

  private final HyperLogLog view = new HyperLogLog();
  private final Union union = new Union();

  private HyperLogLogCommands() {}

  static void declare(CommandTable table) {
    HyperLogLogCommands commands = new HyperLogLogCommands();
    CommandFamily family = table.family("hyperloglog", Category.HYPERLOGLOG);
    family
        .write("PFADD key [element]...", "Adds elements to a HyperLogLog.")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .runs(commands::pfadd);
    family
        .read("PFCOUNT key...", "Estimates how many different elements HyperLogLogs have seen.")
        .keys(READ_AND_CACHE)
        .mayWrite()
        .event(Event.NONE)
        .runs(commands::pfcount);
    family
        .write("PFMERGE destination [key]...", "Adds to a HyperLogLog all that others have seen.")
        .flags(DENYOOM)
        .key(READ_AND_INSERT)
        .keys(READ)
        .event("pfadd")
        .runs(commands::pfmerge);
  }

  private void pfadd(Call call) {
    Entry entry = call.key(1);
    HyperLogLog log = open(call, entry);
    log.createIfMissing();
    try {
      for (int i = 2; i < call.count(); i++) {
        log.add(call.arg(i));
      }
      call.reply().flag(entry.isChanged());
    } catch (CorruptRunsException _) {
      // Not thrown, since the elements before this one are in and have to be logged.
      call.reply().error(CORRUPT);
    }
  }

  private void pfcount(Call call) {
    if (call.count() > 2) {
      call.reply().integer(unite(call, call.key(1)).count());
      return;
    }
    HyperLogLog log = open(call, call.key(1));
    try {
      call.reply().integer(log.count(call.mayCache()));
    } catch (CorruptRunsException _) {
      throw new CommandException(CORRUPT);
    }
  }

  private void pfmerge(Call call) {
    Entry destination = call.countRead(call.key(1));
    Union all = unite(call, destination);
    open(call, destination).raiseTo(all);
    call.events().add(destination, call.command().event());
    call.reply().ok();
  }

  /** Of all the keys, whose first is open already. */
  private Union unite(Call call, Entry first) {
    union.clear();
    try {
      for (int i = 1; i < call.count(); i++) {
        open(call, i == 1 ? first : call.key(i)).addTo(union);
      }
    } catch (CorruptRunsException _) {
      throw new CommandException(CORRUPT);
    }
    return union;
  }

  private HyperLogLog open(Call call, Entry entry) {
    if (!HyperLogLog.canOpen(entry.asString())) {
      throw new CommandException("WRONGTYPE Key is not a valid HyperLogLog string value.");
    }
    return view.open(entry.asString(), call.keyspace().limits().hllSparseMaxBytes);
  }
}
