package dev.redoubt.server.command.hash;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import java.util.BitSet;

/**
 * The fields that one command gives the same new deadline, gathered for the log and the keyspace
 * event. One instance is used again for each call.
 */
final class FieldChanges {
  static final Event EXPIRE = new Event("hexpire", EventClass.HASH);
  static final Event DELETE = new Event("hdel", EventClass.HASH);
  private static final Event PERSIST = new Event("hpersist", EventClass.HASH);
  private static final Slice HPEXPIREAT = Slice.constant("HPEXPIREAT");
  private static final Slice HPERSIST = Slice.constant("HPERSIST");

  private final BitSet changed = new BitSet();
  private long deadline;
  private boolean deletes;

  /** {@code newDeadline} may be {@link Entry#NEVER}. */
  void begin(Call call, long newDeadline) {
    changed.clear();
    deadline = newDeadline;
    deletes = newDeadline >= 0 && call.keyspace().isPast(newDeadline);
  }

  boolean deletes() {
    return deletes;
  }

  /** Changes the field that this argument names, which has been found at {@code bookmark}. */
  void apply(Call call, HashValue hash, int index, long bookmark) {
    if (deletes) {
      delete(call, hash, index);
    } else {
      hash.setDeadlineAt(bookmark, call.arg(index), deadline);
      note(call, index);
    }
  }

  void delete(Call call, HashValue hash, int index) {
    hash.remove(call.arg(index));
    note(call, index);
  }

  private void note(Call call, int index) {
    changed.set(index);
    call.events().field(call.arg(index));
  }

  void finish(Call call) {
    if (changed.isEmpty()) {
      return;
    }
    Effect effect;
    if (deletes) {
      call.events().use(DELETE);
      effect = call.logAs(HashCommands.HDEL).add(call.arg(1));
    } else {
      boolean persists = deadline == Entry.NEVER;
      call.events().use(persists ? PERSIST : EXPIRE);
      effect = call.logAs(persists ? HPERSIST : HPEXPIREAT).add(call.arg(1));
      if (!persists) {
        effect.add(deadline);
      }
      effect.add(FieldRequest.FIELDS).add(changed.cardinality());
    }
    for (int i = changed.nextSetBit(0); i >= 0; i = changed.nextSetBit(i + 1)) {
      effect.add(call.arg(i));
    }
  }
}
