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

  /** Among the rows that lie between two addresses, the one with this name, or 0. */
  public static long find(long first, long end, int width, Slice name) {
    int wanted = name.length();
    for (long row = first; row < end; ) {
      int length = Blob.length(row);
      long text = row + Blob.prefixBytes(length);
      if (length == wanted && Memory.equal(text, name.address(), length)) {
        return row;
      }
      row = width == NAME_ONLY ? text + length : Blob.end(text + length);
    }
    return 0;
  }
}
