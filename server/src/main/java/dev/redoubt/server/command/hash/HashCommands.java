package dev.redoubt.server.command.hash;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;
import static dev.redoubt.server.declaration.KeyUse.TAKE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.ExtendedFloat;
import dev.redoubt.server.command.ExtendedFloats;
import dev.redoubt.server.command.string.CounterCommands;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Storing, fetching and counting with the named fields of a hash. */
public final class HashCommands {
  private static final Slice HSET = Slice.constant("HSET");
  static final Slice HDEL = Slice.constant("HDEL");
  static final Slice HSETEX = Slice.constant("HSETEX");
  private static final Slice KEEPTTL = Slice.constant("KEEPTTL");
  private static final Slice HINCRBY = Slice.constant("HINCRBY");

  private HashCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily hashes = table.family("hash", Category.HASH);
    hashes
        .write("HSET key <field value>...", "Stores fields and counts the new ones.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .members(2, 2)
        .runs(call -> call.reply().integer(putAll(call)));
    hashes
        .write("HMSET key <field value>...", "Stores fields.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .members(2, 2)
        .event("hset")
        .runs(HashCommands::hmset);
    hashes
        .write("HSETNX key field value", "Stores a field if it is missing.")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .members(2, 2)
        .event("hset")
        .runs(HashCommands::hsetnx);
    hashes
        .read("HGET key field", "Fetches a field.")
        .flags(FAST)
        .key(READ)
        .members(2, 1)
        .runs(call -> call.reply().bulkOrNil(fetch(call)));
    hashes
        .read("HMGET key field...", "Fetches several fields.")
        .flags(FAST)
        .key(READ)
        .members(2, 1)
        .runs(HashCommands::hmget);
    hashes
        .read("HEXISTS key field", "Tells whether a field exists.")
        .flags(FAST)
        .key(INSPECT)
        .members(2, 1)
        .runs(call -> call.reply().flag(fetch(call) != null));
    hashes
        .read("HSTRLEN key field", "Measures the value of a field.")
        .flags(FAST)
        .key(INSPECT)
        .members(2, 1)
        .runs(HashCommands::hstrlen);
    hashes
        .write("HDEL key field...", "Deletes fields.")
        .flags(FAST)
        .key(DELETE)
        .members(2, 1)
        .runs(HashCommands::hdel);
    hashes
        .write("HGETDEL key FIELDS numfields field...", "Fetches fields and deletes them.")
        .flags(FAST)
        .key(TAKE)
        .members(4, 1)
        .event("hdel")
        .runs(HashCommands::hgetdel);
    hashes
        .write("HINCRBY key field increment", "Adds to an integer in a field.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .members(2, 2)
        .runs(call -> add(call, call.integer(3)));
    hashes
        .write("HDECRBY key field decrement", "Takes from an integer in a field.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .members(2, 2)
        .event("hincrby")
        .runs(HashCommands::hdecrby);
    hashes
        .write("HINCRBYFLOAT key field increment", "Adds to a decimal in a field.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .members(2, 2)
        .runs(HashCommands::hincrbyfloat);
  }

  private static int putAll(Call call) {
    if (call.count() % 2 != 0) {
      throw CommandException.wrongArity(call.command());
    }
    HashValue hash = call.key(1).asHash();
    hash.expect(call.count() / 2 - 1);
    int added = 0;
    for (int i = 2; i < call.count(); i += 2) {
      added += hash.put(call.arg(i), call.arg(i + 1)) ? 1 : 0;
      call.events().field(call.arg(i));
    }
    return added;
  }

  private static void hmset(Call call) {
    putAll(call);
    call.reply().ok();
  }

  private static void hsetnx(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().flag(hash.get(call.arg(2)) == null && hash.put(call.arg(2), call.arg(3)));
    call.events().field(call.arg(2));
  }

  private static @Nullable Slice fetch(Call call) {
    return call.key(1).asHash().get(call.arg(2));
  }

  private static void hmget(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      call.reply().bulkOrNil(hash.get(call.arg(i)));
    }
  }

  private static void hstrlen(Call call) {
    Slice value = fetch(call);
    call.reply().integer(value == null ? 0 : value.length());
  }

  private static void hdel(Call call) {
    HashValue hash = call.key(1).asHash();
    int removed = 0;
    for (int i = 2; i < call.count(); i++) {
      if (hash.remove(call.arg(i))) {
        call.events().field(call.arg(i));
        removed++;
      }
    }
    call.reply().integer(removed);
  }

  private static void hgetdel(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(FieldRequest.countPlainFields(call));
    Effect deletion = call.logAs(HDEL).add(call.arg(1));
    for (int i = 4; i < call.count(); i++) {
      call.reply().bulkOrNil(hash.get(call.arg(i)));
      if (hash.remove(call.arg(i))) {
        deletion.add(call.arg(i));
        call.events().field(call.arg(i));
      }
    }
  }

  private static void add(Call call, long increment) {
    HashValue hash = call.key(1).asHash();
    Slice text = hash.get(call.arg(2));
    long value = text == null ? 0 : Integers.parse(text);
    if (text != null && !Integers.isValid(text, value)) {
      throw new CommandException("ERR hash value is not an integer");
    }
    long sum = CounterCommands.sum(value, increment);
    hash.putInteger(call.arg(2), sum);
    call.events().field(call.arg(2));
    call.reply().integer(sum);
  }

  /** Redis lacks this command, and must be able to read the log. */
  private static void hdecrby(Call call) {
    long increment = CounterCommands.negated(call.integer(3));
    add(call, increment);
    call.logAs(HINCRBY).add(call.arg(1)).add(call.arg(2)).add(increment);
  }

  private static void hincrbyfloat(Call call) {
    ExtendedFloat increment = ExtendedFloats.parse(call.arg(3));
    if (increment == null) {
      throw CommandException.notAFloat();
    }
    if (increment.isInfinite()) {
      throw new CommandException("ERR value is NaN or Infinity");
    }
    HashValue hash = call.key(1).asHash();
    Slice field = call.arg(2);
    Slice text = hash.get(field);
    ExtendedFloat value = text == null ? ExtendedFloat.ZERO : ExtendedFloats.parse(text);
    if (value == null) {
      throw new CommandException("ERR hash value is not a float");
    }
    hash.putDecimal(field, value.spellSum(increment));
    call.events().field(field);
    Slice sum = Objects.requireNonNull(hash.get(field));
    call.reply().bulk(sum);
    if (hash.earliestDeadline() == Entry.NEVER) {
      call.logAs(HSET).add(call.arg(1)).add(field).add(sum);
    } else {
      call.logAs(HSETEX)
          .add(call.arg(1))
          .add(KEEPTTL)
          .add(FieldRequest.FIELDS)
          .add(1)
          .add(field)
          .add(sum);
    }
  }
}
