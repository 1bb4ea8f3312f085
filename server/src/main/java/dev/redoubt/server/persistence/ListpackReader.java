package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;

/** Reads a {@link Listpack}. Its count is checked when {@link #hasNext} finds the end. */
final class ListpackReader extends PackedReader {
  private final long declared;
  private long seen;

  ListpackReader(Slice packed) {
    super(packed);
    require(readUnsigned(Integer.BYTES) == packed.length());
    declared = readUnsigned(Short.BYTES);
  }

  @Override
  boolean hasNext() {
    return isBeforeEndMark(declared == seen || declared == UNCOUNTED);
  }

  @Override
  Slice next(Word into) {
    long before = remaining();
    Slice element = read(readByte(), into);
    long bytes = before - remaining();
    int first = readByte();
    // Where all the bits are set, older servers begin with a needless zero.
    int trailerBytes = Listpack.trailerBytes(first == 0 ? bytes + 1 : bytes);
    require(first == Listpack.trailerByte(bytes, trailerBytes - 1, trailerBytes));
    for (int i = trailerBytes - 2; i >= 0; i--) {
      require(readByte() == Listpack.trailerByte(bytes, i, trailerBytes));
    }
    seen++;
    return element;
  }

  /** The next element, which must be a number. */
  long nextInteger(Word scratch) {
    Slice digits = next(scratch);
    long number = Integers.parse(digits);
    require(Integers.isValid(digits, number));
    return number;
  }

  private Slice read(int head, Word into) {
    if (head < Listpack.TEXT_6_BITS) {
      return into.spell(head);
    }
    if (head < Listpack.NUMBER_13_BITS) {
      return readText(head - Listpack.TEXT_6_BITS, into);
    }
    if (head < Listpack.TEXT_12_BITS) {
      return into.spell(extendSign((head << Byte.SIZE) | readByte(), 13));
    }
    if (head < Listpack.TEXT_32_BITS) {
      return readText(((head - Listpack.TEXT_12_BITS) << Byte.SIZE) | readByte(), into);
    }
    require(head <= Listpack.NUMBER_64_BITS);
    return switch (head) {
      case Listpack.TEXT_32_BITS -> readText(readUnsigned(Integer.BYTES), into);
      case Listpack.NUMBER_16_BITS -> into.spell(readSigned(Short.BYTES));
      case Listpack.NUMBER_24_BITS -> into.spell(readSigned(3));
      case Listpack.NUMBER_32_BITS -> into.spell(readSigned(Integer.BYTES));
      default -> into.spell(readSigned(Long.BYTES));
    };
  }
}
