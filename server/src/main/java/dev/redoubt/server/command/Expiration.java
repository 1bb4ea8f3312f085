package dev.redoubt.server.command;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import org.jspecify.annotations.Nullable;

/** The four ways in which a request can say when a key expires. */
public enum Expiration {
  EX(1000, true),
  PX(1, true),
  EXAT(1000, false),
  PXAT(1, false);

  public static final String SYNTAX =
      "EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds";

  private static final Slice DEL = Slice.constant("DEL");
  private static final Slice PEXPIREAT = Slice.constant("PEXPIREAT");
  private static final Expiration[] ALL = values();

  private final long millisPerUnit;
  private final boolean relative;

  Expiration(long millisPerUnit, boolean relative) {
    this.millisPerUnit = millisPerUnit;
    this.relative = relative;
  }

  public static @Nullable Expiration named(Slice option) {
    for (Expiration way : ALL) {
      if (option.is(way.name())) {
        return way;
      }
    }
    return null;
  }

  /** Reads an argument that must be positive as Unix milliseconds. */
  public long positiveDeadline(Call call, int index) {
    return deadline(call, index, 1, Long.MAX_VALUE);
  }

  /** Reads an argument as Unix milliseconds, which may be long past. */
  public long deadline(Call call, int index) {
    return deadline(call, index, Long.MIN_VALUE / millisPerUnit, Long.MAX_VALUE);
  }

  /** Reads an argument as the deadline of a field of a hash. */
  public long fieldDeadline(Call call, int index) {
    if (call.integer(index) < 0) {
      throw new CommandException("ERR invalid expire time, must be >= 0");
    }
    if (this == PXAT && call.client().kind() == Client.Kind.PRIMARY) {
      return Math.min(call.integer(index), HashValue.MAX_DEADLINE); // Valkey allows later ones.
    }
    return deadline(call, index, 0, HashValue.MAX_DEADLINE);
  }

  private long deadline(Call call, int index, long least, long latest) {
    long amount = call.integer(index);
    long base = relative ? call.now() : 0;
    if (amount < least || amount > (latest - base) / millisPerUnit) {
      throw new CommandException(
          "ERR invalid expire time in '" + call.command().name() + "' command");
    }
    return base + amount * millisPerUnit;
  }

  /** A deadline in this unit, rounded to the nearest. */
  public long express(long deadline, long now) {
    long millis = Math.max(0, relative ? deadline - now : deadline);
    return Long.divideUnsigned(millis + millisPerUnit / 2, millisPerUnit);
  }

  /** The deadline of a field in this unit, rounded up. */
  public long expressForField(long deadline, long now) {
    return Math.ceilDiv(Math.max(0, relative ? deadline - now : deadline), millisPerUnit);
  }

  /** Gives an existing key a deadline, or deletes it if that has passed. */
  public static void apply(Call call, Entry entry, long deadline) {
    if (call.keyspace().isPast(deadline)) {
      expireNow(call, entry);
    } else {
      entry.setDeadline(Math.max(deadline, 0));
      call.logAs(PEXPIREAT).add(entry.key()).add(deadline);
    }
  }

  public static void expireNow(Call call, Entry entry) {
    if (entry.exists()) {
      entry.delete();
      call.logAs(DEL).add(entry.key());
    }
  }
}
