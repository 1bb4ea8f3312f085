package dev.redoubt.server.command.hash;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;

/** Deadlines for single fields of a hash. */
public final class FieldExpiryCommands {
  private static final String FIELDS = " FIELDS numfields field...";
  private static final Slice PXAT = Slice.constant("PXAT");
  private static final Slice KEEPTTL = Slice.constant("KEEPTTL");
  private static final Event SET = new Event("hset", EventClass.HASH);

  // What is replied for a field, besides HashValue.NO_FIELD and Entry.NEVER.
  private static final int REFUSED = 0;
  private static final int CHANGED = 1;
  private static final int DELETED = 2;

  private final FieldRequest request = new FieldRequest();
  private final FieldChanges changes = new FieldChanges();

  private FieldExpiryCommands() {}

  public static void declare(CommandTable table) {
    new FieldExpiryCommands().declare(table.family("hash", Category.HASH));
  }

  private void declare(CommandFamily hashes) {
    setter(hashes, "HEXPIRE key seconds", "after some seconds", Expiration.EX);
    setter(hashes, "HPEXPIRE key milliseconds", "after some milliseconds", Expiration.PX);
    setter(hashes, "HEXPIREAT key unix-time-seconds", "at a Unix second", Expiration.EXAT);
    setter(
        hashes, "HPEXPIREAT key unix-time-milliseconds", "at a Unix millisecond", Expiration.PXAT);
    getter(hashes, "HTTL", "in how many seconds", Expiration.EX);
    getter(hashes, "HPTTL", "in how many milliseconds", Expiration.PX);
    getter(hashes, "HEXPIRETIME", "at which Unix second", Expiration.EXAT);
    getter(hashes, "HPEXPIRETIME", "at which Unix millisecond", Expiration.PXAT);
    hashes
        .write("HPERSIST key" + FIELDS, "Stops fields from expiring.")
        .flags(FAST)
        .key(UPDATE)
        .members(4, 1)
        .runs(this::persist);
    hashes
        .write(
            "HGETEX key [" + Expiration.SYNTAX + "|PERSIST]" + FIELDS,
            "Fetches fields and changes when they expire.")
        .flags(FAST)
        .key(READ_AND_UPDATE)
        .members(6, 1)
        .runs(this::get);
    hashes
        .write(
            "HSETEX key [FNX|FXX] ["
                + Expiration.SYNTAX
                + "|KEEPTTL] FIELDS numfields <field value>...",
            "Stores fields and says when they expire.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .members(6, 2)
        .runs(this::set);
  }

  private void setter(CommandFamily hashes, String usage, String when, Expiration expiration) {
    hashes
        .write(usage + " [NX|XX|GT|LT]" + FIELDS, "Makes fields expire " + when + ".")
        .flags(FAST)
        .key(UPDATE)
        .members(5, 1)
        .runs(call -> expire(call, expiration));
  }

  private static void getter(CommandFamily hashes, String name, String when, Expiration unit) {
    hashes
        .read(name + " key" + FIELDS, "Tells " + when + " fields expire.")
        .flags(FAST)
        .key(READ)
        .members(4, 1)
        .runs(call -> tell(call, unit));
  }

  private static void tell(Call call, Expiration unit) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(FieldRequest.countPlainFields(call));
    for (int i = 4; i < call.count(); i++) {
      long deadline = hash.deadline(call.arg(i));
      call.reply().integer(deadline < 0 ? deadline : unit.expressForField(deadline, call.now()));
    }
  }

  private void expire(Call call, Expiration expiration) {
    HashValue hash = call.key(1).asHash();
    request.readExpire(call, expiration);
    hash.expectDeadlines();
    changes.begin(call, request.deadline);
    call.reply().array(request.end - request.first);
    for (int i = request.first; i < request.end; i++) {
      long field = hash.find(call.arg(i));
      long old = hash.deadlineAt(field);
      if (old == HashValue.NO_FIELD) {
        call.reply().integer(old);
      } else if (allows(old)) {
        changes.apply(call, hash, i, field);
        call.reply().integer(changes.deletes() ? DELETED : CHANGED);
      } else {
        call.reply().integer(REFUSED);
      }
    }
    changes.finish(call);
  }

  private boolean allows(long old) {
    return switch (request.condition) {
      case NX -> old == Entry.NEVER;
      case XX -> old != Entry.NEVER;
      case GT -> old != Entry.NEVER && request.deadline > old;
      case LT -> old == Entry.NEVER || request.deadline < old;
      case null, default -> true;
    };
  }

  private void persist(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(FieldRequest.countPlainFields(call));
    changes.begin(call, Entry.NEVER);
    for (int i = 4; i < call.count(); i++) {
      long field = hash.find(call.arg(i));
      long old = hash.deadlineAt(field);
      if (old >= 0) {
        changes.apply(call, hash, i, field);
      }
      call.reply().integer(old < 0 ? old : CHANGED);
    }
    changes.finish(call);
  }

  private void get(Call call) {
    HashValue hash = call.key(1).asHash();
    request.readGet(call);
    boolean retimes = request.deadline != Entry.SAME_DEADLINE;
    if (retimes) {
      hash.expectDeadlines();
    }
    changes.begin(call, request.deadline);
    call.reply().array(request.end - request.first);
    for (int i = request.first; i < request.end; i++) {
      long field = hash.find(call.arg(i));
      Slice value = hash.valueAt(field);
      call.reply().bulkOrNil(value);
      if (value != null && retimes && (request.deadline >= 0 || hash.deadlineAt(field) >= 0)) {
        changes.apply(call, hash, i, field);
      }
    }
    changes.finish(call);
  }

  private void set(Call call) {
    request.readSet(call);
    Entry entry = call.key(1);
    HashValue hash = entry.asHash();
    boolean allowed =
        request.condition == null
            || allAre(call, hash, request.condition == FieldRequest.Condition.FXX);
    call.reply().flag(allowed);
    if (!allowed) {
      return;
    }
    long deadline = request.deadline;
    changes.begin(call, deadline);
    hash.expect((request.end - request.first) / 2);
    for (int i = request.first; i < request.end; i += 2) {
      hash.put(call.arg(i), call.arg(i + 1), changes.deletes() ? Entry.NEVER : deadline);
    }
    announce(call, entry, SET);
    if (changes.deletes()) {
      hash.expectDeadlines();
      call.events().add(entry, FieldChanges.DELETE);
      for (int i = request.first; i < request.end; i += 2) {
        changes.delete(call, hash, i);
      }
      changes.finish(call);
      return;
    }
    if (deadline >= 0) {
      announce(call, entry, FieldChanges.EXPIRE);
    }
    logSet(call, deadline);
  }

  private boolean allAre(Call call, HashValue hash, boolean present) {
    for (int i = request.first; i < request.end; i += 2) {
      if ((hash.get(call.arg(i)) != null) != present) {
        return false;
      }
    }
    return true;
  }

  private void announce(Call call, Entry entry, Event event) {
    call.events().add(entry, event);
    for (int i = request.first; i < request.end; i += 2) {
      call.events().field(call.arg(i));
    }
  }

  private void logSet(Call call, long deadline) {
    Effect effect = call.logAs(HashCommands.HSETEX).add(call.arg(1));
    if (deadline >= 0) {
      effect.add(PXAT).add(deadline);
    } else if (deadline == Entry.SAME_DEADLINE) {
      effect.add(KEEPTTL);
    }
    effect.add(FieldRequest.FIELDS).add((request.end - request.first) / 2);
    for (int i = request.first; i < request.end; i++) {
      effect.add(call.arg(i));
    }
  }
}
