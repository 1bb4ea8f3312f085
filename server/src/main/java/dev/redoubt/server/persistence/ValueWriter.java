package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.HashValue;
import dev.redoubt.server.storage.Pieces;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.stream.PageCursor;
import dev.redoubt.server.storage.stream.StreamValue;

/** Writes values in RDB's plain encodings, where a collection is a count and then its elements. */
final class ValueWriter implements Pieces {
  private final RdbOutput output;
  private final RdbDialect dialect;
  private final StreamWriter streams;

  /** Of the hash that is being written. */
  private long earliestDeadline;

  ValueWriter(RdbOutput output, RdbDialect dialect) {
    this.dialect = dialect;
    this.output = output;
    this.streams = new StreamWriter(output);
  }

  static int typeOf(Entry entry, RdbDialect dialect) {
    return switch (entry.type()) {
      case STRING -> Rdb.TYPE_STRING;
      case LIST -> Rdb.TYPE_LIST;
      case SET -> Rdb.TYPE_SET;
      case HASH -> isTimed(entry.asHash()) ? TimedHashFormat.type(dialect) : Rdb.TYPE_HASH;
      case ZSET -> Rdb.TYPE_ZSET;
      case STREAM -> StreamWriter.typeOf(entry.asStream());
      case BLOOM -> Rdb.TYPE_MODULE;
    };
  }

  void write(Entry entry) {
    switch (entry.type()) {
      case STRING -> output.writeString(entry.asString().bytes());
      case BLOOM -> BloomCodec.write(entry.asBloom(), output);
      default -> {
        writeHead(entry);
        writeElements(entry);
        writeTail(entry);
      }
    }
  }

  /** What comes before the value's pieces. */
  void writeHead(Entry entry) {
    switch (entry.type()) {
      case LIST -> output.writeLength(entry.asList().size());
      case SET -> output.writeLength(entry.asSet().size());
      case ZSET -> output.writeLength(entry.asSortedSet().size());
      case STREAM -> output.writeLength(entry.asStream().pages());
      case HASH -> {
        earliestDeadline = entry.asHash().earliestDeadline();
        if (isTimed(entry.asHash()) && dialect == RdbDialect.REDIS) {
          output.writeLong(earliestDeadline);
        }
        output.writeLength(entry.asHash().storedSize());
      }
      default -> output.writeLength(entry.asString().length());
    }
  }

  /** What comes after them. */
  void writeTail(Entry entry) {
    if (entry.type() == ValueType.STREAM) {
      streams.writeFromLastPage(entry.asStream());
    }
  }

  private void writeElements(Entry entry) {
    switch (entry.type()) {
      case LIST -> entry.asList().forEach(this::element);
      case SET -> entry.asSet().forEach(this::element);
      case ZSET -> entry.asSortedSet().forEach(this::scored);
      case HASH -> writeFields(entry.asHash());
      default -> {
        StreamValue stream = entry.asStream();
        for (int rank = 0; rank < stream.pages() - 1; rank++) {
          page(stream.page(rank));
        }
      }
    }
  }

  /** Expired fields are written too, since their deletion has yet to be logged. */
  private void writeFields(HashValue hash) {
    if (isTimed(hash)) {
      hash.forEachStored(this::field);
    } else {
      hash.forEach((field, value) -> field(field, value, Entry.NEVER));
    }
  }

  private static boolean isTimed(HashValue hash) {
    return hash.earliestDeadline() != Entry.NEVER;
  }

  @Override
  public void bytes(Slice bytes) {
    output.writeBare(bytes);
  }

  @Override
  public void element(Slice element) {
    output.writeString(element);
  }

  /** {@link TimedHashFormat} shows the two forms of a field with a deadline. */
  @Override
  public void field(Slice field, Slice value, long deadline) {
    boolean timed = earliestDeadline != Entry.NEVER;
    if (timed && dialect == RdbDialect.REDIS) {
      output.writeLength(deadline == Entry.NEVER ? 0 : 1 + deadline - earliestDeadline);
    }
    output.writeString(field);
    output.writeString(value);
    if (timed && dialect == RdbDialect.VALKEY) {
      output.writeLong(deadline == Entry.NEVER ? TimedHashFormat.VALKEY_NEVER : deadline);
    }
  }

  @Override
  public void scored(Slice member, double score) {
    output.writeString(member);
    output.writeDouble(score);
  }

  @Override
  public void page(PageCursor page) {
    streams.writePage(page);
  }

  @Override
  public void end() {
    output.end();
  }
}
