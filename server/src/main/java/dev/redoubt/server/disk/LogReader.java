package dev.redoubt.server.disk;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Splits an append-only file into annotations and whole units, each a command or a transaction, and
 * says where and how the file is damaged. It runs nothing, and belongs to the thread that made it.
 */
public final class LogReader implements AutoCloseable {
  public sealed interface Piece {
    /** Where it begins in the file. */
    long offset();
  }

  /** Whole units, in RESP. The bytes are valid until the reader is closed. */
  public record Units(long offset, Slice bytes, int commands) implements Piece {}

  /** A line that begins with {@code #}, without that and its end. */
  public record Annotation(long offset, String text) implements Piece {}

  /** The file ends after a whole unit. */
  public record End(long offset) implements Piece {}

  /** The rest of the file is the start of a unit, or zeros, or both: what a crash leaves. */
  public record TornTail(long offset, long length) implements Piece {}

  /** The unit at {@code offset} is malformed, and the first wrong byte is at {@code at}. */
  public record Damage(long offset, long at, String problem) implements Piece {}

  private static final long TORN = -1;
  private static final long DAMAGED = -2;
  private static final int MAX_ANNOTATION_BYTES = 1024;
  private static final int CRLF = '\r' | '\n' << 8;

  /** Bounds the search for commands behind a length that is too long. */
  private static final int MAX_GUESSES = 16;

  private final Arena arena = Arena.ofConfined();
  private final Slice name = new Slice();
  private final long start;
  private final long size;

  /** The address after the last byte that is not zero. No unit ends in a zero. */
  private final long limit;

  private long position;
  private long declared;
  private int commands;
  private long unfinishedWord;
  private long damageAt;
  private String problem = "";

  /** Reads from {@code offset} on, which is where a snapshot at the start of the file ends. */
  public LogReader(Path file, long offset) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      size = channel.size();
      start = channel.map(FileChannel.MapMode.READ_ONLY, 0, size, arena).address();
    }
    position = start + offset;
    limit = withoutFinalZeros();
  }

  /** Reads bytes that outlive it. */
  public LogReader(Slice bytes) {
    size = bytes.length();
    start = bytes.address();
    position = start;
    limit = withoutFinalZeros();
  }

  private long withoutFinalZeros() {
    long end = start + size;
    while (end > position && Memory.getByte(end - 1) == 0) {
      end--;
    }
    return end;
  }

  /**
   * Returns the next piece. Once that is an end, a torn tail or damage, it is so for ever.
   *
   * @param enoughBytes after so many, no further unit joins a piece; 1 gives them one at a time
   */
  public Piece next(int enoughBytes) {
    long from = position;
    long offset = from - start;
    if (offset == size) {
      return new End(offset);
    }
    unfinishedWord = 0;
    commands = 0;
    boolean annotation = from < limit && Memory.getByte(from) == '#';
    long end = annotation ? skipAnnotation(from) : skipUnit(from);
    if (end == DAMAGED || (end == TORN && hidesCommands())) {
      return new Damage(offset, damageAt - start, problem);
    }
    if (end == TORN) {
      return new TornTail(offset, size - offset);
    }
    if (annotation) {
      position = end;
      return new Annotation(offset, slice(from + 1, end).toLatin1().strip());
    }
    int count;
    do {
      position = end;
      count = commands;
    } while (position - from < enoughBytes
        && (end = skipUnit(position)) > 0
        && end - from <= Integer.MAX_VALUE);
    return new Units(offset, slice(from, position), count);
  }

  @Override
  public void close() {
    arena.close();
  }

  private static Slice slice(long from, long to) {
    return new Slice().set(from, (int) (to - from));
  }

  // Each of these returns the address after what it skipped, or else TORN or DAMAGED.

  private long skipAnnotation(long from) {
    for (long at = from; at < limit; at++) {
      if (Memory.getByte(at) == '\n') {
        return at + 1;
      }
      if (at - from >= MAX_ANNOTATION_BYTES) {
        return damage(from, "an annotation does not end");
      }
    }
    return TORN;
  }

  private long skipUnit(long from) {
    long at = skipCommand(from);
    if (at > 0 && name.is("EXEC")) {
      return damage(from, "EXEC has no MULTI");
    }
    if (at > 0 && name.is("MULTI")) {
      do {
        long command = at;
        at = skipCommand(command);
        if (at > 0 && name.is("MULTI")) {
          return damage(command, "MULTI has no EXEC");
        }
      } while (at > 0 && !name.is("EXEC"));
    }
    return at - from > Integer.MAX_VALUE ? damage(from, "a unit is larger than 2 GB") : at;
  }

  private long skipCommand(long from) {
    long at = skipLength(from, '*');
    long words = declared;
    if (at > 0 && words == 0) {
      return damage(from, "a command has no words");
    }
    for (long word = 0; word < words && at > 0; word++) {
      long text = skipLength(at, '$');
      if (text < 0) {
        return text;
      }
      if (text + declared + 2 > limit) {
        unfinishedWord = at;
        return TORN;
      }
      if ((Memory.getShort(text + declared) & 0xFFFF) != CRLF) {
        return damage(text + declared, "a word does not end where its length says");
      }
      if (word == 0) {
        name.set(text, (int) declared);
      }
      at = text + declared + 2;
    }
    commands++;
    return at;
  }

  /** Leaves the number of a line such as {@code $12} in {@link #declared}. */
  private long skipLength(long from, char marker) {
    if (from < limit && Memory.getByte(from) != marker) {
      return damage(from, "expected '" + marker + "'");
    }
    declared = 0;
    for (long at = from + 1; at < limit; at++) {
      int next = Memory.getByte(at);
      if (next == '\r' && at > from + 1) {
        if (at + 1 == limit) {
          return TORN;
        }
        return Memory.getByte(at + 1) == '\n' ? at + 2 : damage(at + 1, "a line does not end");
      }
      declared = declared * 10 + next - '0';
      if (next < '0' || next > '9' || declared > Integer.MAX_VALUE) {
        return damage(at, "a length is not valid");
      }
    }
    return TORN;
  }

  /**
   * A length that damage has made too long looks like a torn tail, and trimming there would drop
   * good commands. They give it away by running exactly to the end of the file.
   */
  private boolean hidesCommands() {
    long word = unfinishedWord;
    long text = word == 0 ? limit : skipLength(word, '$');
    for (long at = text + 2, guesses = 0; at < limit && guesses < MAX_GUESSES; at++) {
      if (Memory.getByte(at) == '*' && (Memory.getShort(at - 2) & 0xFFFF) == CRLF) {
        guesses++;
        long next = at;
        while (next > 0 && next < limit) {
          next = Memory.getByte(next) == '#' ? skipAnnotation(next) : skipCommand(next);
        }
        if (next == limit) {
          damage(word, "a length reaches over the commands behind it");
          return true;
        }
      }
    }
    return false;
  }

  private long damage(long at, String problem) {
    damageAt = at;
    this.problem = problem;
    return DAMAGED;
  }
}
