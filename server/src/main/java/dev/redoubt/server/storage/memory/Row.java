package dev.redoubt.server.storage.memory;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import org.jspecify.annotations.Nullable;

/**
 * One item of a collection: a name and perhaps a value, each a {@link Blob}. Its width is the
 * number of blobs. Rows lie end to end in a small collection, and each in a block of its own in a
 * large one.
 */
public final class Row {
  public static final int NAME_ONLY = 1;
  public static final int NAME_AND_VALUE = 2;

  private Row() {}

  public static int size(Slice name, @Nullable Slice value) {
    return Blob.size(name.length()) + (value == null ? 0 : Blob.size(value.length()));
  }

  public static void write(long row, Slice name, @Nullable Slice value) {
    long next = Blob.write(row, name);
    if (value != null) {
      Blob.write(next, value);
    }
  }

  /** The address just after the row. */
  public static long end(long row, int width) {
    long next = Blob.end(row);
    return width == NAME_ONLY ? next : Blob.end(next);
  }

  /**
   * Among the rows that lie between two addresses, the one with this name, or 0.
   *
   * <p>Each step waits for the lengths that it loads. Names are often equally long, and then the
   * step does not depend on that one. They tend to begin alike too, so their ends are tried first.
   */
  public static long find(long first, long end, int width, Slice name) {
    int wanted = name.length();
    int size = Blob.size(wanted);
    int tailOffset = Math.max(size - Long.BYTES, 0);
    long tailMask = -1L >>> (Byte.SIZE * Math.max(Long.BYTES - size, 0));
    long tail = tailOfBlob(name);
    for (long row = first; row < end; ) {
      if (Blob.length(row) != wanted) {
        row = end(row, width);
      } else if ((Memory.getLongAndExcess(row + tailOffset) & tailMask) == tail
          && Blob.holds(row, name)) {
        return row;
      } else {
        row = width == NAME_ONLY ? row + size : Blob.end(row + size);
      }
    }
    return 0;
  }

  /** The last eight bytes of the blob that would hold a name, or all if it has fewer. */
  private static long tailOfBlob(Slice name) {
    int length = name.length();
    return length < Long.BYTES
        ? Memory.getUpTo7(name.address(), length) << Byte.SIZE | length
        : Memory.getLong(name.address() + length - Long.BYTES);
  }
}
