package dev.redoubt.server.lua.library;

import dev.redoubt.bytes.Lanes;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import java.util.Arrays;

/**
 * Finds one string in another. It tries eight places at once, and compares only at those that have
 * both the first byte and the last.
 */
final class TextSearch {
  private TextSearch() {}

  /** The first place from {@code from} on where {@code text} stands, or -1. */
  static int indexOf(LuaString subject, LuaString text, int from, Meter meter) {
    int length = text.length();
    if (length == 0) {
      return from <= subject.length() ? from : -1;
    }
    int start = from;
    while (true) {
      int at =
          candidate(subject.bytes(), start, text.byteAt(0), text.byteAt(length - 1), length - 1);
      meter.spendBytes((at < 0 ? subject.length() : at + length) - start);
      if (at < 0
          || length <= 2
          || Arrays.equals(subject.bytes(), at, at + length, text.bytes(), 0, length)) {
        return at;
      }
      start = at + 1;
    }
  }

  private static int candidate(byte[] bytes, int from, int first, int last, int distance) {
    long firsts = Lanes.filledWith(first);
    long lasts = Lanes.filledWith(last);
    int end = bytes.length - distance;
    int at = from;
    for (; at < end - Long.BYTES; at += Long.BYTES) {
      long misfits = (Lanes.read(bytes, at) ^ firsts) | (Lanes.read(bytes, at + distance) ^ lasts);
      if (Lanes.hasZero(misfits)) {
        return at + Lanes.firstZero(misfits);
      }
    }
    for (; at < end; at++) {
      if (bytes[at] == (byte) first && bytes[at + distance] == (byte) last) {
        return at;
      }
    }
    return -1;
  }
}
