package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An item of a pattern that matches one byte, such as {@code x}, {@code %d} or {@code [^,;]}, with
 * a bit for each byte. All but those in brackets are made once.
 */
final class CharacterClass {
  private static final int BYTE_VALUES = 256;
  private static final int WORDS = BYTE_VALUES / Long.SIZE;
  private static final CharacterClass[] BARE =
      forEachByte(c -> c == '.' ? matching(1, _ -> true) : only(1, c));
  private static final CharacterClass[] ESCAPED = forEachByte(CharacterClass::named);

  static final CharacterClass ANY = BARE['.'];

  /** How much of the pattern it takes. */
  final int length;

  /** Its one member, if it stands for just that. */
  final @Nullable LuaString literal;

  private final long[] members;

  private CharacterClass(int length, @Nullable LuaString literal, long[] members) {
    this.length = length;
    this.literal = literal;
    this.members = members;
  }

  /** The class that begins at {@code start}. */
  static CharacterClass read(LuaString pattern, int start) {
    int c = pattern.byteAt(start);
    if (c != '%') {
      return c == '[' ? readSet(pattern, start) : BARE[c];
    }
    if (start + 1 == pattern.length()) {
      throw LuaError.inCaller("malformed pattern (ends with '%')");
    }
    return ESCAPED[pattern.byteAt(start + 1)];
  }

  boolean contains(int c) {
    return (members[c / Long.SIZE] >>> c & 1) != 0;
  }

  private static CharacterClass readSet(LuaString pattern, int start) {
    boolean complement = pattern.peek(start + 1) == '^';
    int at = start + (complement ? 2 : 1);
    int close = closingBracket(pattern, at);
    long[] members = new long[WORDS];
    while (at < close) {
      int first = pattern.byteAt(at);
      if (first == '%') {
        ESCAPED[pattern.byteAt(at + 1)].addTo(members);
        at += 2;
      } else if (pattern.byteAt(at + 1) == '-' && at + 2 < close) {
        addRange(members, first, pattern.byteAt(at + 2));
        at += 3;
      } else {
        add(members, first);
        at++;
      }
    }
    for (int i = 0; complement && i < WORDS; i++) {
      members[i] = ~members[i];
    }
    return new CharacterClass(close + 1 - start, null, members);
  }

  /** A set's first member may itself be a bracket. */
  private static int closingBracket(LuaString pattern, int firstMember) {
    int at = firstMember;
    do {
      if (at >= pattern.length()) {
        throw LuaError.inCaller("malformed pattern (missing ']')");
      }
      at += pattern.byteAt(at) == '%' ? 2 : 1;
    } while (pattern.peek(at) != ']');
    return at;
  }

  private void addTo(long[] others) {
    for (int i = 0; i < WORDS; i++) {
      others[i] |= members[i];
    }
  }

  /** A word at a time. A shift counts modulo the word's size. */
  private static void addRange(long[] members, int first, int last) {
    for (int from = first, to; from <= last; from = to + 1) {
      to = Math.min(last, from | (Long.SIZE - 1));
      members[from / Long.SIZE] |= (-1L << from) & (-1L >>> ~to);
    }
  }

  private static void add(long[] members, int c) {
    members[c / Long.SIZE] |= 1L << c;
  }

  /** After {@code %}, a capital letter names the complement, and most other bytes themselves. */
  private static CharacterClass named(int name) {
    IntPredicate test =
        switch (Characters.toLower(name)) {
          case 'a' -> Characters::isLetter;
          case 'c' -> Characters::isControl;
          case 'd' -> Characters::isDigit;
          case 'l' -> Characters::isLower;
          case 'p' -> Characters::isPunctuation;
          case 's' -> Characters::isSpace;
          case 'u' -> Characters::isUpper;
          case 'w' -> Characters::isLetterOrDigit;
          case 'x' -> c -> Characters.digit(c, 16) >= 0;
          case 'z' -> c -> c == 0;
          default -> null;
        };
    if (test == null) {
      return only(2, name);
    }
    return matching(2, Characters.isUpper(name) ? test.negate() : test);
  }

  private static CharacterClass only(int length, int member) {
    long[] members = new long[WORDS];
    add(members, member);
    return new CharacterClass(length, LuaString.wrap(new byte[] {(byte) member}), members);
  }

  private static CharacterClass matching(int length, IntPredicate test) {
    long[] members = new long[WORDS];
    IntStream.range(0, BYTE_VALUES).filter(test).forEach(c -> add(members, c));
    return new CharacterClass(length, null, members);
  }

  private static CharacterClass[] forEachByte(IntFunction<CharacterClass> make) {
    return IntStream.range(0, BYTE_VALUES).mapToObj(make).toArray(CharacterClass[]::new);
  }
}
