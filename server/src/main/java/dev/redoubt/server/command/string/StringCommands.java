package dev.redoubt.server.command.string;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.CREATE;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;
import static dev.redoubt.server.declaration.KeyUse.TAKE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.StringValue;
import dev.redoubt.server.storage.ValueType;

/** Storing and fetching strings, whole or in part. */
public final class StringCommands {
  private static final Slice SET = Slice.constant("SET");
  private static final Slice PXAT = Slice.constant("PXAT");
  private static final Slice KEEPTTL = Slice.constant("KEEPTTL");
  private static final Slice PERSIST = Slice.constant("PERSIST");

  private StringCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily strings = table.family("string", Category.STRING);
    StoreOptions options = new StoreOptions();
    strings.read("GET key", "Fetches a string.").flags(FAST).key(READ).runs(StringCommands::get);
    strings
        .read("MGET key...", "Fetches several strings.")
        .flags(FAST)
        .keys(READ)
        .runs(StringCommands::mget);
    strings
        .write(
            "SET key value [NX|XX|"
                + Comparison.SYNTAX
                + "] [GET] ["
                + Expiration.SYNTAX
                + "|KEEPTTL]",
            "Stores a string in place of whatever the key held.")
        .flags(DENYOOM)
        .key(READ_AND_UPDATE)
        .plainUse(OVERWRITE, 3, "GET")
        .runs(call -> set(call, options));
    strings
        .write("SETNX key value", "Stores a string if the key is missing.")
        .flags(DENYOOM, FAST)
        .key(CREATE)
        .event("set")
        .runs(StringCommands::msetnx);
    strings
        .write("SETEX key seconds value", "Stores a string that lives for some seconds.")
        .flags(DENYOOM)
        .key(OVERWRITE)
        .event("set")
        .runs(call -> setex(call, Expiration.EX));
    strings
        .write("PSETEX key milliseconds value", "Stores a string that lives for some milliseconds.")
        .flags(DENYOOM)
        .key(OVERWRITE)
        .event("set")
        .runs(call -> setex(call, Expiration.PX));
    strings
        .write("MSET <key value>...", "Stores several strings at once.")
        .flags(DENYOOM)
        .keys(OVERWRITE, 2)
        .event("set")
        .runs(StringCommands::mset);
    strings
        .write("MSETNX <key value>...", "Stores several strings if all their keys are missing.")
        .flags(DENYOOM)
        .keys(CREATE, 2)
        .event("set")
        .runs(StringCommands::msetnx);
    strings
        .write("GETSET key value", "Stores a string and returns the one it replaces.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .event("set")
        .runs(StringCommands::getset);
    strings
        .write("GETDEL key", "Fetches a string and deletes it.")
        .flags(FAST)
        .key(TAKE)
        .runs(StringCommands::getdel);
    strings
        .write(
            "GETEX key [" + Expiration.SYNTAX + "|PERSIST]",
            "Fetches a string and changes when it expires.")
        .flags(FAST)
        .key(READ_AND_UPDATE)
        .event(Event.NONE)
        .runs(StringCommands::getex);
    strings
        .read("STRLEN key", "Counts the bytes of a string.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asString().length()));
    strings
        .write("APPEND key value", "Adds bytes to the end of a string.")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .runs(StringCommands::append);
    strings
        .write("SETRANGE key offset value", "Writes over part of a string, padding it with zeros.")
        .flags(DENYOOM)
        .key(UPDATE)
        .runs(StringCommands::setrange);
    strings
        .read("GETRANGE key start end", "Fetches part of a string.")
        .key(READ)
        .runs(StringCommands::getrange);
    strings
        .read("SUBSTR key start end", "The old name of GETRANGE.")
        .key(READ)
        .runs(StringCommands::getrange);
  }

  private static void get(Call call) {
    call.replyWith(call.key(1).asString());
  }

  private static void mget(Call call) {
    call.reply().array(call.count() - 1);
    for (int i = 1; i < call.count(); i++) {
      Entry entry = call.key(i);
      if (entry.exists() && entry.type() == ValueType.STRING) {
        call.replyWith(entry.asString());
      } else {
        call.reply().nil();
      }
    }
  }

  private static void set(Call call, StoreOptions options) {
    if (call.count() == 3) {
      call.key(1).setString(call.arg(2), Entry.NEVER);
      call.reply().ok();
    } else {
      setWithOptions(call, options);
    }
  }

  private static void setWithOptions(Call call, StoreOptions options) {
    options.read(call, 3, true);
    Entry entry = call.key(1);
    if (options.returnsOld) {
      call.replyWith(call.countRead(entry).asString());
    }
    boolean allowed = options.allow(call, entry);
    if (allowed && options.deadline >= 0) {
      storeUntil(call, entry, call.arg(2), options.deadline);
    } else if (allowed) {
      entry.setString(call.arg(2), options.deadline);
      if (options.compares()) {
        logSet(call, entry, call.arg(2), options.deadline);
      }
    }
    if (allowed && !options.returnsOld) {
      call.reply().ok();
    } else if (!options.returnsOld) {
      call.reply().nil();
    }
  }

  /** Logs a plain write, which replicas of any version can repeat. */
  static void logSet(Call call, Entry entry, Slice value, long deadline) {
    Effect effect = call.logAs(SET).add(entry.key()).add(value);
    if (deadline >= 0) {
      effect.add(PXAT).add(deadline);
    } else if (deadline == Entry.SAME_DEADLINE) {
      effect.add(KEEPTTL);
    }
  }

  private static void setex(Call call, Expiration expiration) {
    long deadline = expiration.positiveDeadline(call, 2);
    storeUntil(call, call.key(1), call.arg(3), deadline);
    call.reply().ok();
  }

  private static void storeUntil(Call call, Entry entry, Slice value, long deadline) {
    if (call.keyspace().isPast(deadline)) {
      Expiration.expireNow(call, entry);
    } else {
      entry.setString(value, deadline);
      logSet(call, entry, value, deadline);
    }
  }

  private static void mset(Call call) {
    requirePairs(call);
    storePairs(call);
    call.reply().ok();
  }

  private static void msetnx(Call call) {
    requirePairs(call);
    for (int i = 1; i < call.count(); i += 2) {
      if (call.key(i).exists()) {
        call.reply().flag(false);
        return;
      }
    }
    storePairs(call);
    call.reply().flag(true);
  }

  private static void requirePairs(Call call) {
    if (call.count() % 2 == 0) {
      throw CommandException.wrongArity(call.command());
    }
  }

  private static void storePairs(Call call) {
    for (int i = 1; i < call.count(); i += 2) {
      call.key(i).setString(call.arg(i + 1), Entry.NEVER);
    }
  }

  private static void getset(Call call) {
    Entry entry = call.key(1);
    call.replyWith(call.countRead(entry).asString());
    entry.setString(call.arg(2), Entry.NEVER);
  }

  private static void getdel(Call call) {
    Entry entry = call.key(1);
    call.replyWith(call.countRead(entry).asString());
    Expiration.expireNow(call, entry);
  }

  private static void getex(Call call) {
    boolean persist = false;
    Expiration expiration = null;
    int amountIndex = 0;
    for (int i = 2; i < call.count(); i++) {
      Expiration named = Expiration.named(call.arg(i));
      boolean hasAmount = named != null && i + 1 < call.count();
      if (hasAmount && !persist && (expiration == null || expiration == named)) {
        expiration = named;
        amountIndex = ++i;
      } else if (call.arg(i).is("PERSIST") && expiration == null) {
        persist = true;
      } else {
        throw CommandException.syntax();
      }
    }

    Entry entry = call.key(1);
    call.replyWith(call.countRead(entry).asString());
    if (expiration != null && entry.exists()) {
      Expiration.apply(call, entry, expiration.positiveDeadline(call, amountIndex));
    } else if (persist && entry.deadline() != Entry.NEVER) {
      entry.setDeadline(Entry.NEVER);
      call.logAs(PERSIST).add(entry.key());
    }
  }

  private static void append(Call call) {
    Entry entry = call.key(1);
    StringValue string = entry.asString();
    if (string.exists()) {
      write(call, string, string.length(), call.arg(2));
    } else {
      entry.setString(call.arg(2), Entry.NEVER);
    }
    call.reply().integer(string.length());
  }

  private static void setrange(Call call) {
    long offset = call.integer(2);
    if (offset < 0) {
      throw new CommandException("ERR offset is out of range");
    }
    StringValue string = call.key(1).asString();
    if (call.arg(3).length() > 0) {
      write(call, string, offset, call.arg(3));
    }
    call.reply().integer(string.length());
  }

  private static void write(Call call, StringValue string, long offset, Slice bytes) {
    if (offset > call.maxStringBytes() - bytes.length()) {
      throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    RequestLimits.checkGrowth(call, offset - string.length());
    string.write((int) offset, bytes);
  }

  /** Unlike in a list's range, an end before the string's start still means its first byte. */
  private static void getrange(Call call) {
    long start = call.integer(2);
    long end = call.integer(3);
    StringValue string = call.key(1).asString();
    int length = string.length();
    long first = start < 0 ? Math.max(0, length + start) : start;
    long last = Math.min(end < 0 ? Math.max(0, length + end) : end, length - 1);
    boolean empty = first > last || (start < 0 && start > end);
    call.replyWith(string, empty ? 0 : (int) first, empty ? 0 : (int) (last - first + 1));
  }
}
