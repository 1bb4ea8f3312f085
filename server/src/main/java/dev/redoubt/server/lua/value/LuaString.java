package dev.redoubt.server.lua.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.bytes.ByteSequence;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Immutable bytes. As Java text, each byte is one character. */
public final class LuaString implements ByteSequence, Comparable<LuaString> {
  public static final LuaString EMPTY = new LuaString(new byte[0]);

  /** Scripts walk strings a byte at a time. */
  private static final LuaString[] SINGLE_BYTES =
      IntStream.range(0, 256).mapToObj(c -> wrap(new byte[] {(byte) c})).toArray(LuaString[]::new);

  private static final Map<LuaString, LuaString> NAMES = new ConcurrentHashMap<>();

  /** Java text is usually joined to more and turned back, so it takes several times the room. */
  private static final int COPIES_OF_TEXT = 4;

  private final byte[] bytes;
  private int hash;

  /** Where some {@link HashPart} last found it. Only a guess, so threads may race for it. */
  int lastSlot;

  private LuaString(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes over {@code bytes}, which must not change afterwards. */
  public static LuaString wrap(byte[] bytes) {
    return new LuaString(bytes);
  }

  public static LuaString copyOf(byte[] bytes, int from, int to) {
    Heap.reserve(to - from);
    return new LuaString(Arrays.copyOfRange(bytes, from, to));
  }

  public static LuaString of(String text) {
    return new LuaString(text.getBytes(ISO_8859_1));
  }

  /** A key that the host uses. Scripts that spell it share the object, and so compare faster. */
  public static LuaString name(String text) {
    return NAMES.computeIfAbsent(of(text), name -> name);
  }

  /** The {@link #name} with these bytes if there is one, else this string. */
  public LuaString shared() {
    return NAMES.getOrDefault(this, this);
  }

  /** The content itself, for reading only. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return bytes.length;
  }

  @Override
  public int byteAt(int index) {
    return bytes[index] & 0xFF;
  }

  /** Like {@link #byteAt}, but -1 past the end. */
  public int peek(int index) {
    return index < bytes.length ? byteAt(index) : -1;
  }

  public LuaString substring(int from, int to) {
    if (to - from == 1) {
      return SINGLE_BYTES[byteAt(from)];
    }
    return to - from == bytes.length ? this : copyOf(bytes, from, to);
  }

  /** The part that C would see, for the places where Redis ends a string at a zero byte. */
  public LuaString beforeZero() {
    int end = 0;
    while (end < bytes.length && bytes[end] != 0) {
      end++;
    }
    return substring(0, end);
  }

  @Override
  public int compareTo(LuaString other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof LuaString that && Arrays.equals(bytes, that.bytes));
  }

  /** The hash decides the order of a table's keys, so it is the one that Redis's Lua has. */
  @Override
  public int hashCode() {
    return hash != 0 ? hash : computeHash();
  }

  @Override
  public String toString() {
    Heap.reserve((long) COPIES_OF_TEXT * bytes.length);
    return new String(bytes, ISO_8859_1);
  }

  private int computeHash() {
    int mixed = bytes.length;
    for (int i = bytes.length - 1; i >= 0; i--) {
      mixed ^= (mixed << 5) + (mixed >>> 2) + byteAt(i);
    }
    hash = mixed;
    return mixed;
  }
}
