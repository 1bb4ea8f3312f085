package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;

/**
 * Bytes that say their own length.
 *
 * <pre>
 * | length, below 255 (1) | bytes |     or     | 255 (1) | length (4) | bytes |
 * </pre>
 */
public final class Blob {
  private static final int LONG_FORM = 0xFF;
  private static final int SHORT_PREFIX_BYTES = 1;
  private static final int LONG_PREFIX_BYTES = SHORT_PREFIX_BYTES + Integer.BYTES;

  private Blob() {}

  /** The room that {@code length} bytes take with their prefix. */
  public static int size(int length) {
    return prefixBytes(length) + length;
  }

  public static int prefixBytes(int length) {
    return length < LONG_FORM ? SHORT_PREFIX_BYTES : LONG_PREFIX_BYTES;
  }

  public static int length(long blob) {
    int first = Memory.getByte(blob);
    return first < LONG_FORM ? first : Memory.getInt(blob + SHORT_PREFIX_BYTES);
  }

  /** The address just after the blob. */
  public static long end(long blob) {
    return blob + size(length(blob));
  }

  public static Slice read(long blob, Slice view) {
    int length = length(blob);
    return view.set(blob + prefixBytes(length), length);
  }

  public static boolean holds(long blob, Slice bytes) {
    int length = length(blob);
    return bytes.contentEquals(blob + prefixBytes(length), length);
  }

  /** Returns the address just after the blob. */
  public static long write(long blob, Slice bytes) {
    long body = writePrefix(blob, bytes.length());
    bytes.copyTo(body);
    return body + bytes.length();
  }

  /** Returns where the bytes go. */
  public static long writePrefix(long blob, int length) {
    Memory.putByte(blob, Math.min(length, LONG_FORM));
    if (length >= LONG_FORM) {
      Memory.putInt(blob + SHORT_PREFIX_BYTES, length);
    }
    return blob + prefixBytes(length);
  }
}
