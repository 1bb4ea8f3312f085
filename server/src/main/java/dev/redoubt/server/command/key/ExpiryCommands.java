package dev.redoubt.server.command.key;

import static dev.redoubt.server.command.Expiration.EX;
import static dev.redoubt.server.command.Expiration.EXAT;
import static dev.redoubt.server.command.Expiration.PX;
import static dev.redoubt.server.command.Expiration.PXAT;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Entry;

/** Setting and reading the deadlines of keys. */
public final class ExpiryCommands {
  private static final int NO_KEY = -2;
  private static final int NO_DEADLINE = -1;

  private ExpiryCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily keys = table.family("generic", Category.KEYSPACE);
    setter(keys, "EXPIRE key seconds", "Lets a key live for some seconds.", EX);
    setter(keys, "PEXPIRE key milliseconds", "Lets a key live for some milliseconds.", PX);
    setter(keys, "EXPIREAT key unix-time-seconds", "Lets a key live until a second.", EXAT);
    setter(
        keys, "PEXPIREAT key unix-time-milliseconds", "Lets a key live until a millisecond.", PXAT);
    getter(keys, "TTL key", "Tells how many seconds a key has left.", EX);
    getter(keys, "PTTL key", "Tells how many milliseconds a key has left.", PX);
    getter(keys, "EXPIRETIME key", "Tells the second at which a key expires.", EXAT);
    getter(keys, "PEXPIRETIME key", "Tells the millisecond at which a key expires.", PXAT);
    keys.write("PERSIST key", "Lets a key live for ever.")
        .flags(FAST)
        .key(UPDATE)
        .event(Event.NONE)
        .runs(ExpiryCommands::persist);
  }

  private static void setter(CommandFamily keys, String usage, String summary, Expiration way) {
    keys.write(usage + " [NX|XX|GT|LT]", summary)
        .flags(FAST)
        .key(UPDATE)
        .event(Event.NONE)
        .runs(call -> expire(call, way));
  }

  private static void getter(CommandFamily keys, String usage, String summary, Expiration way) {
    keys.read(usage, summary).flags(FAST).key(READ).runs(call -> timeToLive(call, way));
  }

  private static void expire(Call call, Expiration way) {
    boolean onlyIfUntimed = false;
    boolean onlyIfTimed = false;
    boolean onlyIfLater = false;
    boolean onlyIfSooner = false;
    for (int i = 3; i < call.count(); i++) {
      Slice option = call.arg(i);
      if (option.is("NX")) {
        onlyIfUntimed = true;
      } else if (option.is("XX")) {
        onlyIfTimed = true;
      } else if (option.is("GT")) {
        onlyIfLater = true;
      } else if (option.is("LT")) {
        onlyIfSooner = true;
      } else {
        throw new CommandException("ERR Unsupported option " + option.toCString());
      }
    }
    if (onlyIfUntimed && (onlyIfTimed || onlyIfLater || onlyIfSooner)) {
      throw new CommandException(
          "ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (onlyIfLater && onlyIfSooner) {
      throw new CommandException("ERR GT and LT options at the same time are not compatible");
    }
    long deadline = way.deadline(call, 2);

    Entry entry = call.key(1);
    long old = entry.deadline();
    boolean refused =
        old == Entry.NEVER
            ? !entry.exists() || onlyIfTimed || onlyIfLater
            : onlyIfUntimed
                || (onlyIfLater && deadline <= old)
                || (onlyIfSooner && deadline >= old);
    if (!refused) {
      Expiration.apply(call, entry, deadline);
    }
    call.reply().flag(!refused);
  }

  private static void timeToLive(Call call, Expiration way) {
    Entry entry = call.peek(1);
    if (entry.deadline() == Entry.NEVER) {
      call.reply().integer(entry.exists() ? NO_DEADLINE : NO_KEY);
    } else {
      call.reply().integer(way.express(entry.deadline(), call.now()));
    }
  }

  private static void persist(Call call) {
    Entry entry = call.key(1);
    boolean timed = entry.deadline() != Entry.NEVER;
    if (timed) {
      entry.setDeadline(Entry.NEVER);
    }
    call.reply().flag(timed);
  }
}
