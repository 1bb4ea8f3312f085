package dev.redoubt.bytes;

/**
 * Redis's patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and backslash escapes.
 *
 * <p>Only the latest star is ever retried, which is enough since it can absorb whatever an earlier
 * one would have. So a match costs at most the product of the two lengths.
 */
public final class Glob {
  private static final int NO_MATCH = -1;

  private Glob() {}

  public static boolean matches(Slice pattern, Slice text) {
    int at = 0;
    int afterStar = NO_MATCH;
    int starTakesUpTo = 0;
    int index = 0;
    while (index < text.length()) {
      if (at < pattern.length() && pattern.byteAt(at) == '*') {
        afterStar = ++at;
        starTakesUpTo = index;
        if (at == pattern.length()) {
          return true;
        }
        continue;
      }
      at = at < pattern.length() ? matchOne(pattern, at, text.byteAt(index)) : NO_MATCH;
      if (at != NO_MATCH) {
        index++;
      } else if (afterStar == NO_MATCH) {
        return false;
      } else {
        at = afterStar;
        index = ++starTakesUpTo;
      }
    }
    while (at < pattern.length() && pattern.byteAt(at) == '*') {
      at++;
    }
    return at == pattern.length();
  }

  /** Where the pattern goes on, if its element at {@code at} accepts {@code letter}. */
  private static int matchOne(Slice pattern, int at, int letter) {
    int element = pattern.byteAt(at);
    if (element == '?') {
      return at + 1;
    }
    if (element == '[') {
      return matchClass(pattern, at + 1, letter);
    }
    int literal = element == '\\' && at + 1 < pattern.length() ? at + 1 : at;
    return pattern.byteAt(literal) == letter ? literal + 1 : NO_MATCH;
  }

  /** A class that is never closed ends with the pattern. */
  private static int matchClass(Slice pattern, int start, int letter) {
    int end = pattern.length();
    boolean negated = start < end && pattern.byteAt(start) == '^';
    boolean listed = false;
    int at = negated ? start + 1 : start;
    for (; at < end && pattern.byteAt(at) != ']'; at++) {
      int first = pattern.byteAt(at);
      if (first == '\\' && at + 1 < end) {
        listed |= pattern.byteAt(++at) == letter;
      } else if (at + 2 < end && pattern.byteAt(at + 1) == '-') {
        at += 2;
        // Redis compares the ends of a range as signed bytes.
        byte from = (byte) first;
        byte to = (byte) pattern.byteAt(at);
        listed |= (byte) letter >= Math.min(from, to) && (byte) letter <= Math.max(from, to);
      } else {
        listed |= first == letter;
      }
    }
    return listed != negated ? Math.min(at + 1, end) : NO_MATCH;
  }
}
