package dev.redoubt.bytes;

/**
 * Redis's patterns: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and backslash escapes.
 *
 * <p>Only the latest star is ever retried, which is enough since it can absorb whatever an earlier
 * one would have. So a match costs at most the product of the two lengths. That is still too much
 * when both are long, so retries have a budget in proportion to their sum. Only a pattern with more
 * than 64 bytes between two stars, or after the last, can spend it.
 */
public final class Glob {
  /** Thrown in place of an answer that would take too long. */
  public static final class TooCostlyException extends RuntimeException {
    private TooCostlyException() {
      super("ERR the pattern takes too long to match", null, false, false);
    }
  }

  private static final int NO_STAR = -1;
  private static final long FREE_STEPS = 64 * 1024;
  private static final long STEPS_PER_BYTE = 64;

  // The plain bytes at each end of the pattern, and what lies between.
  private final Slice prefix;
  private final Slice suffix;
  private final Slice middle;

  private final Slice textMiddle = new Slice();

  /** Prepares to match many texts, for as long as the pattern's bytes last. */
  public Glob(Slice pattern) {
    int length = pattern.length();
    int start = length;
    int end = length;
    for (int at = 0, next; at < length; at = next) {
      int step = matchOne(pattern, at, 0);
      next = step < 0 ? ~step : step;
      if (!isPlain(pattern.byteAt(at))) {
        start = Math.min(start, at);
        end = next;
      }
    }
    prefix = new Slice().set(pattern.address(), start);
    middle = new Slice().set(pattern.address() + start, end - start);
    suffix = new Slice().set(pattern.address() + end, length - end);
  }

  public boolean matches(Slice text) {
    int between = text.length() - prefix.length() - suffix.length();
    long start = text.address() + prefix.length();
    return between >= 0
        && Memory.equal(suffix.address(), start + between, suffix.length())
        && Memory.equal(prefix.address(), text.address(), prefix.length())
        && matches(middle, textMiddle.set(start, between));
  }

  /** For a caller that has nobody to refuse: a match that is too costly counts as none. */
  public static boolean surelyMatches(Slice pattern, Slice text) {
    try {
      return matches(pattern, text);
    } catch (TooCostlyException _) {
      return false;
    }
  }

  public static boolean matches(Slice pattern, Slice text) {
    long stepsLeft = FREE_STEPS + STEPS_PER_BYTE * ((long) pattern.length() + text.length());
    int at = 0;
    int afterStar = NO_STAR;
    int starTakesUpTo = 0;
    int index = 0;
    while (index < text.length()) {
      if (at < pattern.length() && pattern.byteAt(at) == '*') {
        afterStar = ++at;
        if (at == pattern.length()) {
          return true;
        }
        index = starTakesUpTo = nextChance(pattern.byteAt(at), text, index);
        continue;
      }
      at = at < pattern.length() ? matchOne(pattern, at, text.byteAt(index)) : ~at;
      if (at >= 0) {
        index++;
      } else if (afterStar == NO_STAR) {
        return false;
      } else {
        stepsLeft -= ~at - afterStar;
        if (stepsLeft < 0) {
          throw new TooCostlyException();
        }
        at = afterStar;
        index = starTakesUpTo = nextChance(pattern.byteAt(at), text, starTakesUpTo + 1);
      }
    }
    while (at < pattern.length() && pattern.byteAt(at) == '*') {
      at++;
    }
    return at == pattern.length();
  }

  /** The first place from {@code from} on where an element that begins so could match. */
  private static int nextChance(int element, Slice text, int from) {
    int found = isPlain(element) ? text.indexOf(element, from) : from;
    return found < 0 ? text.length() : found;
  }

  private static boolean isPlain(int element) {
    return element != '*' && element != '?' && element != '[' && element != '\\';
  }

  /**
   * Where the element at {@code at} ends, with all bits flipped unless it accepts {@code letter}.
   */
  private static int matchOne(Slice pattern, int at, int letter) {
    int element = pattern.byteAt(at);
    if (element == '?') {
      return at + 1;
    }
    if (element == '[') {
      return matchClass(pattern, at + 1, letter);
    }
    int literal = element == '\\' && at + 1 < pattern.length() ? at + 1 : at;
    return pattern.byteAt(literal) == letter ? literal + 1 : ~(literal + 1);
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
    int after = Math.min(at + 1, end);
    return listed != negated ? after : ~after;
  }
}
