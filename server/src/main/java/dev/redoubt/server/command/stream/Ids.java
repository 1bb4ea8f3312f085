package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.stream.StreamId;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads IDs as clients spell them: milliseconds, then perhaps a dash and a sequence. */
final class Ids {
  private static final int MAX_LENGTH = 127;
  private static final long MAX_TENTH = Long.divideUnsigned(StreamId.MAX_PART, 10);

  private Ids() {}

  static CommandException invalid() {
    return new CommandException("ERR Invalid stream ID specified as stream command argument");
  }

  static boolean isSign(Slice word, char sign) {
    return word.length() > 0
        && word.byteAt(0) == sign
        && (word.length() == 1 || word.byteAt(1) == 0);
  }

  static StreamId exact(Slice word) {
    return required(parse(word, 0));
  }

  static boolean isExact(Slice word) {
    return parse(word, 0) != null;
  }

  /** A handler checks all its IDs before it acts on the first. */
  static void checkAll(Call call, int firstWord, int endWord) {
    for (int i = firstWord; i < endWord; i++) {
      exact(call.arg(i));
    }
  }

  /** Also takes {@code -} and {@code +} for the least and the greatest. */
  static StreamId orExtreme(Slice word, long missingSequence) {
    if (isSign(word, '-') || isSign(word, '+')) {
      return isSign(word, '-') ? StreamId.MIN : StreamId.MAX;
    }
    return required(parse(word, missingSequence));
  }

  /** The first ID in a range. An opening bracket leaves out the one that it spells. */
  static StreamId start(Slice word) {
    return bound(word, 0, "start");
  }

  static StreamId end(Slice word) {
    return bound(word, StreamId.MAX_PART, "end");
  }

  private static StreamId bound(Slice word, long missingSequence, String side) {
    if (word.length() < 2 || word.byteAt(0) != '(') {
      return orExtreme(word, missingSequence);
    }
    StreamId id = required(parse(part(word, 1, word.length()), missingSequence));
    boolean isStart = missingSequence == 0;
    if (isStart ? id.isMax() : id.isMin()) {
      throw new CommandException("ERR invalid " + side + " ID for the interval");
    }
    return isStart ? id.next() : id.previous();
  }

  /** Whether the word is like {@code 5-*}, which leaves the sequence to the node. */
  static boolean hasOpenSequence(Slice word) {
    int end = indexOf(word, 0, word.length());
    return indexOf(word, '-', end) == end - 2 && word.byteAt(end - 1) == '*';
  }

  /** The first ID that a word with an open sequence allows. */
  static StreamId beforeOpenSequence(Slice word) {
    if (word.length() > MAX_LENGTH) {
      throw invalid();
    }
    return exact(part(word, 0, indexOf(word, '-', word.length())));
  }

  private static StreamId required(@Nullable StreamId id) {
    if (id == null) {
      throw invalid();
    }
    return id;
  }

  /** Redis reads an ID as a C string, so a zero byte ends it. */
  private static @Nullable StreamId parse(Slice word, long missingSequence) {
    if (word.length() > MAX_LENGTH) {
      return null;
    }
    int end = indexOf(word, 0, word.length());
    int dash = indexOf(word, '-', end);
    OptionalLong millis = number(word, 0, dash);
    OptionalLong sequence =
        dash == end ? OptionalLong.of(missingSequence) : number(word, dash + 1, end);
    return millis.isPresent() && sequence.isPresent()
        ? new StreamId(millis.getAsLong(), sequence.getAsLong())
        : null;
  }

  /** As C's {@code strtoull} reads, except that a plainly spelt negative number is refused. */
  private static OptionalLong number(Slice word, int from, int to) {
    int at = from;
    while (at < to && (word.byteAt(at) == ' ' || isBetween(word.byteAt(at), '\t', '\r'))) {
      at++;
    }
    boolean negative = at < to && word.byteAt(at) == '-';
    if (negative || (at < to && word.byteAt(at) == '+')) {
      at++;
    }
    if (at == to || (negative && Integers.isValid(part(word, from, to)))) {
      return OptionalLong.empty();
    }
    long value = 0;
    for (; at < to; at++) {
      long larger = value * 10 + word.byteAt(at) - '0';
      if (!isBetween(word.byteAt(at), '0', '9')
          || Long.compareUnsigned(value, MAX_TENTH) > 0
          || Long.compareUnsigned(larger, value * 10) < 0) {
        return OptionalLong.empty();
      }
      value = larger;
    }
    return OptionalLong.of(negative ? -value : value);
  }

  private static boolean isBetween(int letter, char low, char high) {
    return letter >= low && letter <= high;
  }

  /** {@code end} if the letter does not come before it. */
  private static int indexOf(Slice word, int letter, int end) {
    int index = 0;
    while (index < end && word.byteAt(index) != letter) {
      index++;
    }
    return index;
  }

  private static Slice part(Slice word, int from, int to) {
    return new Slice().set(word.address() + from, to - from);
  }
}
