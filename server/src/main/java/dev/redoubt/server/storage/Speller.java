package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Gives a number the form of any other element. Each spelling overwrites the one before. */
final class Speller {
  private final MemorySegment digits = Arena.ofAuto().allocate(Integers.MAX_LENGTH);

  Slice spell(long number, Slice view) {
    return view.set(digits.address(), Integers.write(number, digits.address()));
  }
}
