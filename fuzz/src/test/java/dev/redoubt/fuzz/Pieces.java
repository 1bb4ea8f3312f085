package dev.redoubt.fuzz;

import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.util.Arrays;
import java.util.function.Consumer;

/** Puts input into native blocks of just its size, so that reading past it is a fault. */
final class Pieces {
  private Pieces() {}

  /** Cuts it up as a network might, in a way that depends only on the bytes. */
  static void each(byte[] bytes, Consumer<Slice> taker) {
    int step = 1 + bytes.length / 32 + Math.floorMod(Arrays.hashCode(bytes), 1 + 2 * bytes.length);
    for (int from = 0; from < bytes.length; from += step) {
      whole(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + step)), taker);
    }
  }

  static void whole(byte[] bytes, Consumer<Slice> taker) {
    long block = Libc.realloc(0, bytes.length);
    try {
      Memory.copy(bytes, 0, block, bytes.length);
      taker.accept(new Slice().set(block, bytes.length));
    } finally {
      Libc.free(block);
    }
  }
}
