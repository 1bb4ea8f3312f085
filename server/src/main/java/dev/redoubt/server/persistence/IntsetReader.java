package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;

/**
 * Reads a packed set of integers.
 *
 * <pre>
 * | bytes a member: 2, 4 or 8 (4) | members (4) | member... |
 * </pre>
 */
final class IntsetReader extends PackedReader {
  private final int width;

  IntsetReader(Slice packed) {
    super(packed);
    width = (int) readUnsigned(Integer.BYTES);
    long members = readUnsigned(Integer.BYTES);
    require(width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES);
    require(members * width == remaining());
  }

  /** Of the members that are left. */
  int size() {
    return (int) (remaining() / width);
  }

  long at(int index) {
    return peekSigned((long) index * width, width);
  }

  @Override
  boolean hasNext() {
    return remaining() > 0;
  }

  @Override
  Slice next(Word into) {
    return into.spell(readSigned(width));
  }
}
