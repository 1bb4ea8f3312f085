package dev.redoubt.server.command.key;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.CREATE;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;
import static dev.redoubt.server.declaration.KeyUse.REMOVE;
import static dev.redoubt.server.declaration.KeyUse.TAKE;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import java.util.OptionalInt;
import java.util.function.BiConsumer;

/** What can be done to a key of any type. */
public final class KeyCommands {
  /** The events of the two keys between which a value moves. */
  private record Move(Event from, Event to) {
    Move(String name) {
      this(new Event(name + "_from", EventClass.GENERIC), Event.arrival(name + "_to"));
    }

    void make(Call call, Entry source, Entry target) {
      target.moveFrom(source);
      call.events().add(source, from);
      call.events().add(target, to);
    }

    boolean makeIfMissing(Call call, Entry source, Entry target) {
      boolean missing = !target.exists();
      if (missing) {
        make(call, source, target);
      }
      return missing;
    }
  }

  private static final Move RENAME = new Move("rename");
  private static final Move MOVE = new Move("move");

  private KeyCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily keys = table.family("generic", Category.KEYSPACE);
    keys.write("DEL key...", "Deletes keys. Large values are freed in the background.")
        .keys(REMOVE)
        .runs(KeyCommands::delete);
    keys.write("UNLINK key...", "The same as DEL.")
        .flags(FAST)
        .keys(REMOVE)
        .runs(KeyCommands::delete);
    keys.read("EXISTS key...", "Counts the keys that exist.")
        .flags(FAST)
        .keys(INSPECT)
        .runs(call -> count(call, false));
    keys.read("TOUCH key...", "Marks keys as just used, and counts them.")
        .flags(FAST)
        .keys(INSPECT)
        .runs(call -> count(call, true));
    keys.read("TYPE key", "Names the type of a key's value.")
        .flags(FAST)
        .key(INSPECT)
        .runs(KeyCommands::type);
    keys.write("RENAME key newkey", "Gives a value another key, in place of what that held.")
        .key(TAKE)
        .key(OVERWRITE)
        .runs(KeyCommands::rename);
    keys.write("RENAMENX key newkey", "Gives a value another key, if that is missing.")
        .flags(FAST)
        .key(TAKE)
        .key(CREATE)
        .runs(KeyCommands::renamenx);
    keys.write("COPY source destination [DB db] [REPLACE]", "Copies a value to another key.")
        .flags(DENYOOM)
        .key(READ)
        .key(OVERWRITE)
        .event(Event.arrival("copy_to"))
        .runs(KeyCommands::copy);
    keys.write("MOVE key db", "Moves a key to another database.")
        .flags(FAST)
        .key(READ_AND_UPDATE)
        .runs(KeyCommands::move);

    table.family("generic").command("OBJECT", "Shows how a value is kept.").hasSubcommands();
    object(
        keys,
        "ENCODING",
        "Names the form that Redis would keep the value in.",
        (entry, reply) -> reply.bulk(entry.encodingLabel()));
    object(
        keys,
        "IDLETIME",
        "Tells the seconds since the key was last used.",
        (entry, reply) -> tracked(entry.idleSeconds(), "is selected, idle time", reply));
    object(
        keys,
        "REFCOUNT",
        "Counts the keys that share the value, which is always one.",
        (_, reply) -> reply.integer(1));
    object(
        keys,
        "FREQ",
        "Tells how often the key is used, under an LFU eviction policy.",
        (entry, reply) -> tracked(entry.frequency(), "is not selected, access frequency", reply));
    Help.declare(keys, "OBJECT");
  }

  private static void tracked(OptionalInt figure, String whyNot, Reply reply) {
    if (figure.isEmpty()) {
      throw new CommandException(
          "ERR An LFU maxmemory policy "
              + whyNot
              + " not tracked. Please note that when switching between policies at runtime LRU and"
              + " LFU data will take some time to adjust.");
    }
    reply.integer(figure.getAsInt());
  }

  private static void object(
      CommandFamily keys, String name, String summary, BiConsumer<Entry, Reply> answer) {
    keys.read("OBJECT|" + name + " key", summary)
        .key(INSPECT)
        .runs(
            call -> {
              // Looking at how a key is kept is no read of it.
              Entry entry = call.database().open(call.arg(2));
              if (entry.exists()) {
                answer.accept(entry, call.reply());
              } else {
                call.reply().nil();
              }
            });
  }

  private static void delete(Call call) {
    int deleted = 0;
    for (int i = 1; i < call.count(); i++) {
      Entry entry = call.peek(i);
      if (entry.exists()) {
        entry.delete();
        deleted++;
      }
    }
    call.reply().integer(deleted);
  }

  private static void count(Call call, boolean touch) {
    int found = 0;
    for (int i = 1; i < call.count(); i++) {
      Entry entry = touch ? call.peek(i).touch() : call.peek(i);
      found += entry.exists() ? 1 : 0;
    }
    call.reply().integer(found);
  }

  private static void type(Call call) {
    Entry entry = call.peek(1);
    call.reply().status(entry.exists() ? entry.type().label() : "none");
  }

  private static void rename(Call call) {
    Entry source = existingSource(call);
    if (!call.arg(1).contentEquals(call.arg(2))) {
      RENAME.make(call, source, call.key(2));
    }
    call.reply().ok();
  }

  private static void renamenx(Call call) {
    Entry source = existingSource(call);
    call.reply().flag(RENAME.makeIfMissing(call, source, call.key(2)));
  }

  private static Entry existingSource(Call call) {
    Entry source = call.key(1);
    if (!source.exists()) {
      throw CommandException.noSuchKey();
    }
    return source;
  }

  private static void move(Call call) {
    Database destination = call.database(2);
    if (destination.number() == call.database().number()) {
      throw sameObject();
    }
    Entry source = call.key(1);
    call.reply()
        .flag(source.exists() && MOVE.makeIfMissing(call, source, destination.open(call.arg(1))));
  }

  private static void copy(Call call) {
    Database destination = call.database();
    boolean replace = false;
    for (int i = 3; i < call.count(); i++) {
      if (call.arg(i).is("REPLACE")) {
        replace = true;
      } else if (call.arg(i).is("DB")) {
        destination = call.database(++i);
      } else {
        throw CommandException.syntax();
      }
    }
    if (destination.number() == call.database().number()
        && call.arg(1).contentEquals(call.arg(2))) {
      throw sameObject();
    }
    Entry source = call.key(1);
    Entry target = destination.open(call.arg(2));
    boolean allowed = source.exists() && (replace || !target.exists());
    if (allowed) {
      RequestLimits.checkCopy(call, () -> source.footprintBytes(Long.MAX_VALUE));
      target.copyFrom(source);
    }
    call.reply().flag(allowed);
  }

  private static CommandException sameObject() {
    return new CommandException("ERR source and destination objects are the same");
  }
}
