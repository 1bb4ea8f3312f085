package dev.redoubt.server.command.string;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ValueType;

/** Writes to strings that happen only if a condition holds, besides those of {@code SET}. */
public final class GuardedStringCommands {
  private static final Slice DEL = Slice.constant("DEL");
  private static final Event SET = new Event("set", EventClass.STRING);

  private GuardedStringCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily strings = table.family("string", Category.STRING);
    StoreOptions options = new StoreOptions();
    strings
        .read("DIGEST key", "Hashes a string, for IFDEQ and IFDNE.")
        .flags(FAST)
        .key(READ)
        .runs(GuardedStringCommands::digest);
    strings
        .write(
            "DELEX key [" + Comparison.SYNTAX + "]", "Deletes a key if its string is as expected.")
        .flags(FAST)
        .key(DELETE)
        .runs(GuardedStringCommands::delex);
    strings
        .write(
            "MSETEX numkeys <key value>... [NX|XX] [" + Expiration.SYNTAX + "|KEEPTTL]",
            "Stores several strings, all or none, and says when they expire.")
        .flags(DENYOOM)
        .countedKeys(OVERWRITE, 2)
        .event(SET)
        .runs(call -> msetex(call, options));
  }

  private static void digest(Call call) {
    Slice value = call.key(1).asString().get();
    if (value == null) {
      call.reply().nil();
    } else {
      call.reply().bulk(Digest.of(value));
    }
  }

  private static void delex(Call call) {
    if (call.count() != 2 && call.count() != 4) {
      throw CommandException.wrongArity(call.command());
    }
    Entry entry = call.key(1);
    boolean deletes =
        call.count() == 2
            ? entry.exists()
            : call.countRead(entry).exists() && isAsExpected(call, entry);
    if (deletes) {
      entry.delete();
      call.logAs(DEL).add(entry.key());
    }
    call.reply().flag(deletes);
  }

  private static boolean isAsExpected(Call call, Entry entry) {
    if (entry.type() != ValueType.STRING) {
      throw new CommandException("ERR Key should be of string type if conditions are specified");
    }
    Comparison comparison = Comparison.named(call.arg(2));
    if (comparison == null) {
      throw new CommandException("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
    }
    return comparison.holds(entry.asString().get(), call.arg(3));
  }

  /** As in Redis, a deadline that has passed is set like any other, and the keys expire later. */
  private static void msetex(Call call, StoreOptions options) {
    long end = 2 + 2 * call.integer(1, 1, Integer.MAX_VALUE, "ERR invalid numkeys value");
    if (end > call.count()) {
      throw new CommandException("ERR wrong number of key-value pairs");
    }
    options.read(call, (int) end, false);
    for (int i = 2; i < end && options.needsALook(); i += 2) {
      if (!options.allow(call, call.key(i))) {
        call.reply().flag(false);
        return;
      }
    }
    for (int i = 2; i < end; i += 2) {
      Entry entry = call.key(i);
      entry.setString(call.arg(i + 1), options.deadline);
      StringCommands.logSet(call, entry, call.arg(i + 1), options.deadline);
      if (options.deadline >= 0) {
        call.events().add(entry, Event.EXPIRE);
        call.events().add(entry, SET);
      }
    }
    call.reply().flag(true);
  }
}
