package dev.redoubt.fuzz;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.bytes.CheckedHeap;
import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Memory;
import org.junit.jupiter.api.Test;

/** The targets prove nothing unless misuse of memory is noticed. */
class CheckedHeapTest {
  @Test
  void noticesEachKindOfMisuse() {
    long block = Libc.realloc(0, 16);
    Memory.putLong(block + 8, 1);
    assertFault(() -> Memory.getLong(block + 9));
    assertFault(() -> Memory.putByte(block - 1, 0));
    assertFault(() -> Memory.getByte(block + 100_000_000));
    assertFault(() -> Memory.getInt(8));
    assertFault(() -> Memory.copy(block, block, -1));
    assertFault(() -> Memory.copy(block, new byte[17], 0, 17));
    assertFault(() -> Libc.realloc(0, 1L << 30));

    long moved = Libc.realloc(block, 17);
    assertFault(() -> Memory.getByte(block));
    Libc.free(moved);
    assertFault(() -> Libc.free(moved));
  }

  private static void assertFault(Runnable misuse) {
    assertThatThrownBy(misuse::run).isInstanceOf(AssertionError.class);
    assertThatThrownBy(CheckedHeap::rethrowFault).isInstanceOf(AssertionError.class);
  }
}
