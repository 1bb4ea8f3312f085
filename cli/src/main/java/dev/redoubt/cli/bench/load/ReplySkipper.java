package dev.redoubt.cli.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.bytes.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/**
 * Counts the replies in a stream of RESP2 or RESP3, however it is cut into pieces, and keeps none.
 * Nesting needs no stack: an aggregate only adds to the number of values that the reply still owes.
 */
final class ReplySkipper {
  private static final int NO_LINE = -1;
  private static final int CRLF_BYTES = 2;
  private static final int MAX_ERROR_BYTES = 300;

  /** Replies without an error at any depth, that the latest piece completed. */
  int successes;

  /** Those of the successes that were nil or an empty aggregate. */
  int misses;

  int errors;
  int pushes;

  private final ByteArrayOutputStream firstError = new ByteArrayOutputStream();
  private boolean hasFirstError;
  private boolean isInFirstError;

  private int lineType = NO_LINE;
  private long lineNumber;
  private long payloadLeft;
  private long valuesOwed = 1;
  private boolean isNested;
  private boolean isMiss;
  private boolean isError;
  private boolean isPush;

  void skip(long address, int length) throws IOException {
    successes = misses = errors = pushes = 0;
    long end = address + length;
    for (long at = address; at < end; ) {
      at = payloadLeft > 0 ? skipPayload(at, end) : skipLine(at, end);
      if (payloadLeft == 0 && lineType == NO_LINE) {
        at = skipInnerStrings(at, end);
      }
    }
  }

  /** The beginning of the first error's text, once {@link #errors} has counted it. */
  String firstError() {
    return firstError.toString(UTF_8).strip();
  }

  /** Most of a long reply is strings that are whole and not its last, and those need no state. */
  private long skipInnerStrings(long from, long end) {
    long at = from;
    for (; valuesOwed > 1 && at < end && Memory.getByte(at) == '$'; valuesOwed--) {
      long lineEnd = at + 1;
      long length = 0;
      for (int next; lineEnd < end && (next = Memory.getByte(lineEnd)) != '\r'; lineEnd++) {
        length = length * 10 + (next - '0');
      }
      if (length < 0 || length > end - lineEnd - 2 * CRLF_BYTES) {
        break;
      }
      at = lineEnd + length + 2 * CRLF_BYTES;
    }
    return at;
  }

  private long skipLine(long from, long end) throws IOException {
    long at = from;
    int type = lineType;
    long number = lineNumber;
    if (type == NO_LINE) {
      type = begin(Memory.getByte(at++));
      number = 0;
    }
    long text = at;
    int next = 0;
    // Only lengths are used, so the nonsense that other lines add up to does no harm.
    while (at < end && (next = Memory.getByte(at++)) != '\n') {
      if (next != '\r') {
        number = number * 10 + (next - '0');
      }
    }
    if (type == '-') {
      keepErrorText(text, at);
    }
    if (next == '\n') {
      lineType = NO_LINE;
      endLine(type, number);
    } else {
      lineType = type;
      lineNumber = number;
    }
    return at;
  }

  private int begin(int type) throws IOException {
    switch (type) {
      case '$', '+', ':', '*', '_', ',', '#', '(', '=', '%', '~', '|' -> {}
      case '>' -> isPush = true;
      case '-', '!' -> {
        isError = true;
        isInFirstError = !hasFirstError;
        hasFirstError = true;
      }
      default -> throw new IOException("the server does not speak RESP");
    }
    return type;
  }

  /** A nil's length of -1 has come out as some other negative number, since '-' is below '0'. */
  private void endLine(int type, long length) {
    switch (type) {
      case '$', '=', '!' -> {
        if (length < 0) {
          endEmptyValue();
        } else {
          payloadLeft = length + CRLF_BYTES;
        }
      }
      case '*', '~', '>' -> endHeader(length);
      case '%' -> endHeader(2 * length);
      case '|' -> {
        valuesOwed += 2 * length;
        isNested = true;
      }
      case '_' -> endEmptyValue();
      default -> endValue();
    }
  }

  private void endHeader(long elements) {
    if (elements <= 0) {
      endEmptyValue();
    } else {
      valuesOwed += elements - 1;
      isNested = true;
    }
  }

  private long skipPayload(long at, long end) {
    long skipped = Math.min(payloadLeft, end - at);
    keepErrorText(at, at + skipped);
    payloadLeft -= skipped;
    if (payloadLeft == 0) {
      endValue();
    }
    return at + skipped;
  }

  private void keepErrorText(long from, long to) {
    for (long at = from; isInFirstError && at < to && firstError.size() < MAX_ERROR_BYTES; at++) {
      firstError.write(Memory.getByte(at));
    }
  }

  private void endEmptyValue() {
    isMiss = !isNested;
    endValue();
  }

  private void endValue() {
    isInFirstError = false;
    if (--valuesOwed > 0) {
      return;
    }
    if (isPush) {
      pushes++;
    } else if (isError) {
      errors++;
    } else {
      successes++;
      misses += isMiss ? 1 : 0;
    }
    valuesOwed = 1;
    isNested = isMiss = isError = isPush = false;
  }
}
