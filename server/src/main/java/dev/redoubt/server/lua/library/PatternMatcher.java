package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Matches a Lua pattern against a subject by backtracking. The pattern is read as matching reaches
 * it, so a malformed part is an error only then. Every character tried is paid to the meter.
 */
final class PatternMatcher {
  static final int NO_MATCH = -1;

  private static final int MAX_CAPTURES = 32;

  /** Each repetition and each end of a capture in a pattern takes a level of Java stack. */
  private static final int MAX_DEPTH = 500;

  private static final int UNFINISHED = -1;
  private static final int POSITION = -2;
  private static final int[] NO_CAPTURES = {};

  /** A set in brackets is read only once if it is among the first so many that are reached. */
  private static final int KEPT_SETS = 16;

  /** A set that has been read, and where it begins. */
  private record KeptSet(int item, CharacterClass members, @Nullable KeptSet earlier) {}

  private final LuaString subject;
  private final LuaString pattern;
  private final Meter meter;

  /** Each capture's start, then its end or what stands for one. */
  private int[] bounds = NO_CAPTURES;

  private @Nullable KeptSet sets;
  private int keptSets;
  private int captures;
  private int depth;
  private int matchStart;
  private int matchEnd;

  PatternMatcher(LuaString subject, LuaString pattern, Meter meter) {
    this.subject = subject;
    this.pattern = pattern;
    this.meter = meter;
  }

  /** Where a match that begins at {@code start} ends, or {@link #NO_MATCH}. */
  int matchAt(int start, int patternStart) {
    captures = 0;
    depth = 0;
    matchStart = start;
    matchEnd = match(start, patternStart);
    return matchEnd;
  }

  /** The first place from {@code start} on where a match could begin, judging by one character. */
  int firstCandidate(int start) {
    int item = 0;
    while (item < MAX_CAPTURES && pattern.peek(item) == '(') {
      item++;
    }
    if (!isClassAt(item)) {
      return start;
    }
    CharacterClass first = classAt(item);
    if (allowsNone(pattern.peek(item + first.length))) {
      return start;
    }
    if (first.literal == null) {
      return skip(start, first, false);
    }
    int found = TextSearch.indexOf(subject, first.literal, start, meter);
    return found < 0 ? subject.length() : found;
  }

  int captureCount() {
    return captures;
  }

  LuaString wholeMatch() {
    return substring(matchStart, matchEnd);
  }

  /** A pattern without captures has the whole match as its first. */
  Object capture(int index) {
    if (index == 0 && captures == 0) {
      return wholeMatch();
    }
    requireCapture(index < captures);
    int start = bounds[2 * index];
    return switch (bounds[2 * index + 1]) {
      case UNFINISHED -> throw LuaError.inCaller("unfinished capture");
      case POSITION -> start + 1.0;
      default -> substring(start, bounds[2 * index + 1]);
    };
  }

  Object[] allCaptures() {
    Object[] values = new Object[Math.max(captures, 1)];
    for (int i = 0; i < values.length; i++) {
      values[i] = capture(i);
    }
    return values;
  }

  private LuaString substring(int from, int to) {
    meter.spendBytes(to - from);
    return subject.substring(from, to);
  }

  private int match(int start, int item) {
    if (++depth > MAX_DEPTH) {
      throw LuaError.inCaller("pattern too complex");
    }
    int end = matchItems(start, item);
    depth--;
    return end;
  }

  /** Loops over the items that leave no choice, and recurses at those that may be undone. */
  private int matchItems(int start, int firstItem) {
    int at = start;
    int item = firstItem;
    while (at != NO_MATCH && item < pattern.length()) {
      meter.spend(1);
      int c = pattern.byteAt(item);
      int escaped = c == '%' ? pattern.peek(item + 1) : 0;
      if (c == '(') {
        return openCapture(at, item + 1);
      } else if (c == ')') {
        return closeCapture(at, item + 1);
      } else if (isEndAnchor(item)) {
        return at == subject.length() ? at : NO_MATCH;
      } else if (escaped == 'b') {
        at = balanced(at, item + 2);
        item += 4;
      } else if (escaped == 'f') {
        at = isFrontier(at, item + 2) ? at : NO_MATCH;
        item += 2 + classAt(item + 2).length;
      } else if (Characters.isDigit(escaped)) {
        at = repeatCapture(at, escaped - '1');
        item += 2;
      } else {
        CharacterClass single = classAt(item);
        int end = item + single.length;
        int suffix = pattern.peek(end);
        if (suffix == '*' || suffix == '+' || suffix == '?') {
          return longest(at, single, end, suffix);
        }
        if (suffix == '-') {
          return shortest(at, single, end);
        }
        at = isInClass(at, single) ? at + 1 : NO_MATCH;
        item = end;
      }
    }
    return at;
  }

  private int longest(int start, CharacterClass single, int classEnd, int suffix) {
    int most;
    if (suffix == '?') {
      most = isInClass(start, single) ? start + 1 : start;
    } else {
      most = skip(start, single, true);
    }
    int least = suffix == '+' ? start + 1 : start;
    if (most <= least) {
      return most == least ? match(most, classEnd + 1) : NO_MATCH;
    }
    CharacterClass needed = neededAt(classEnd + 1);
    for (int at = most; at >= least; at--) {
      int end = matchFrom(needed, at, classEnd + 1);
      if (end != NO_MATCH) {
        return end;
      }
    }
    return NO_MATCH;
  }

  private int shortest(int start, CharacterClass single, int classEnd) {
    CharacterClass needed = neededAt(classEnd + 1);
    for (int at = start; ; at++) {
      int end = matchFrom(needed, at, classEnd + 1);
      if (end != NO_MATCH || !isInClass(at, single)) {
        return end;
      }
    }
  }

  /** What the pattern from {@code item} on must begin with, unless the subject ends there. */
  private CharacterClass neededAt(int item) {
    int first = pattern.peek(item) == ')' && lastOpen() >= 0 ? item + 1 : item;
    if (!isClassAt(first)) {
      return CharacterClass.ANY;
    }
    CharacterClass single = classAt(first);
    int end = first + single.length;
    return !allowsNone(pattern.peek(end)) || isEndAnchor(end + 1) ? single : CharacterClass.ANY;
  }

  private boolean isClassAt(int item) {
    int c = pattern.peek(item);
    if (c == '%') {
      int escaped = pattern.peek(item + 1);
      return escaped != 'b' && escaped != 'f' && !Characters.isDigit(escaped);
    }
    return c >= 0 && c != '(' && c != ')' && !isEndAnchor(item);
  }

  private boolean isEndAnchor(int item) {
    return item + 1 == pattern.length() && pattern.byteAt(item) == '$';
  }

  private static boolean allowsNone(int suffix) {
    return suffix == '*' || suffix == '?' || suffix == '-';
  }

  /** Spares backtracking the places that lack the {@code needed} character. */
  private int matchFrom(CharacterClass needed, int at, int item) {
    return at == subject.length() || needed.contains(subject.byteAt(at))
        ? match(at, item)
        : NO_MATCH;
  }

  private int openCapture(int at, int item) {
    if (captures == MAX_CAPTURES) {
      throw LuaError.inCaller("too many captures");
    }
    if (2 * captures == bounds.length) {
      bounds = Arrays.copyOf(bounds, bounds.length + 8);
    }
    boolean isPosition = pattern.peek(item) == ')';
    bounds[2 * captures] = at;
    bounds[2 * captures + 1] = isPosition ? POSITION : UNFINISHED;
    captures++;
    int end = match(at, isPosition ? item + 1 : item);
    captures -= end == NO_MATCH ? 1 : 0;
    return end;
  }

  /**
   * Where among the bounds the innermost unfinished capture will end; negative if there is none.
   */
  private int lastOpen() {
    int open = 2 * captures - 1;
    while (open > 0 && bounds[open] != UNFINISHED) {
      open -= 2;
    }
    return open;
  }

  private int closeCapture(int at, int item) {
    int open = lastOpen();
    if (open < 0) {
      throw LuaError.inCaller("invalid pattern capture");
    }
    bounds[open] = at;
    int end = match(at, item);
    bounds[open] = end == NO_MATCH ? UNFINISHED : at;
    return end;
  }

  private int repeatCapture(int at, int index) {
    requireCapture(index >= 0 && index < captures && bounds[2 * index + 1] != UNFINISHED);
    int from = bounds[2 * index];
    int length = bounds[2 * index + 1] - from;
    if (length < 0 || length > subject.length() - at) {
      return NO_MATCH;
    }
    meter.spendBytes(length);
    byte[] bytes = subject.bytes();
    return Arrays.equals(bytes, from, from + length, bytes, at, at + length)
        ? at + length
        : NO_MATCH;
  }

  private static void requireCapture(boolean exists) {
    if (!exists) {
      throw LuaError.inCaller("invalid capture index");
    }
  }

  private int balanced(int start, int pair) {
    if (pair + 1 >= pattern.length()) {
      throw LuaError.inCaller("unbalanced pattern");
    }
    if (subject.peek(start) != pattern.byteAt(pair)) {
      return NO_MATCH;
    }
    int open = 1;
    for (int at = start + 1; at < subject.length(); at++) {
      meter.spend(1);
      if (subject.byteAt(at) == pattern.byteAt(pair + 1)) {
        if (--open == 0) {
          return at + 1;
        }
      } else if (subject.byteAt(at) == pattern.byteAt(pair)) {
        open++;
      }
    }
    return NO_MATCH;
  }

  /** The two ends of the subject count as zero bytes. */
  private boolean isFrontier(int at, int set) {
    if (pattern.peek(set) != '[') {
      throw LuaError.inCaller("missing '[' after '%f' in pattern");
    }
    CharacterClass inside = classAt(set);
    return !inside.contains(at == 0 ? 0 : subject.byteAt(at - 1))
        && inside.contains(Math.max(subject.peek(at), 0));
  }

  private CharacterClass classAt(int item) {
    return pattern.byteAt(item) == '[' ? setAt(item) : CharacterClass.read(pattern, item);
  }

  private CharacterClass setAt(int item) {
    for (KeptSet kept = sets; kept != null; kept = kept.earlier) {
      if (kept.item == item) {
        return kept.members;
      }
    }
    CharacterClass members = CharacterClass.read(pattern, item);
    meter.spend(members.length);
    if (keptSets < KEPT_SETS) {
      sets = new KeptSet(item, members, sets);
      keptSets++;
    }
    return members;
  }

  /** Passes the characters that are, or that are not, {@code members} of a class. */
  private int skip(int start, CharacterClass single, boolean members) {
    int at = start;
    while (at < subject.length() && single.contains(subject.byteAt(at)) == members) {
      at++;
    }
    meter.spend(at - start);
    return at;
  }

  private boolean isInClass(int at, CharacterClass single) {
    meter.spend(1);
    return at < subject.length() && single.contains(subject.byteAt(at));
  }
}
