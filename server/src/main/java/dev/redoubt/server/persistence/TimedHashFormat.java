package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;

/**
 * Hashes whose fields have deadlines, in Unix milliseconds. Redis and Valkey differ here.
 *
 * <pre>
 * Redis    | earliest (8) | count | each: length that is 0 or 1 + deadline - earliest, field, value |
 * packed   | earliest (8) | listpack, each: field, value, deadline or 0 |
 * Valkey   | count | each: field, value, deadline or -1 (8) |
 * </pre>
 *
 * <p>The packed form has the fields in their order. In the others, as in Redis, a field goes before
 * those that came earlier with the same deadline.
 *
 * <p>Valkey allows deadlines past the year 4199, which become the latest that there can be here.
 */
final class TimedHashFormat {
  static final long VALKEY_NEVER = -1;

  private final RdbInput input;
  private final Word field;
  private final Word value;
  private final Word scratch;
  private long earliest;

  TimedHashFormat(RdbInput input, Word field, Word value, Word scratch) {
    this.input = input;
    this.field = field;
    this.value = value;
    this.scratch = scratch;
  }

  static int type(RdbDialect dialect) {
    return dialect == RdbDialect.VALKEY ? Rdb.TYPE_VALKEY_TIMED_HASH : Rdb.TYPE_TIMED_HASH;
  }

  /** Comes before the count of Redis's form. */
  void readEarliest() throws Starved {
    earliest = input.readLong();
  }

  // Each says whether what it read was new.

  boolean readField(Entry entry) throws Starved {
    long offset = input.readLength();
    long deadline = offset == 0 ? Entry.NEVER : checked(checked(earliest) + offset - 1);
    return entry.asHash().put(input.readString(field), input.readString(value), deadline);
  }

  boolean readValkeyField(Entry entry) throws Starved {
    Slice name = input.readString(field);
    Slice text = input.readString(value);
    long deadline = input.readLong();
    return entry
        .asHash()
        .put(
            name,
            text,
            deadline == VALKEY_NEVER
                ? Entry.NEVER
                : checked(Math.min(deadline, HashValue.MAX_DEADLINE)));
  }

  boolean readPacked(Entry entry) throws Starved {
    readEarliest();
    ListpackReader triples = new ListpackReader(input.readString(scratch));
    entry.expectNames(triples.guessCount() / 3);
    Word digits = new Word();
    try {
      HashValue hash = entry.asHash();
      boolean allNew = true;
      long latest = Entry.NEVER;
      while (triples.hasNext()) {
        Slice name = triples.next(field);
        Slice text = triples.next(value);
        long stored = triples.nextInteger(digits);
        long deadline = stored == 0 ? Entry.NEVER : checked(stored);
        // Only a field that has equals needs the walk that puts it behind them.
        allNew &=
            deadline > latest ? hash.put(name, text, deadline) : hash.append(name, text, deadline);
        latest = Math.max(latest, deadline);
      }
      return allNew;
    } finally {
      digits.release();
    }
  }

  private static long checked(long deadline) {
    if (deadline < 0 || deadline > HashValue.MAX_DEADLINE) {
      throw new RdbException("the deadline of a field is out of range");
    }
    return deadline;
  }
}
