package dev.redoubt.server.storage.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlabAllocatorTest {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Block(long address, byte[] content) {
    byte[] read(int length) {
      byte[] bytes = new byte[length];
      Memory.copy(address, bytes, 0, length);
      return bytes;
    }
  }

  @Test
  void sizeClassesAreNumberedWithoutGapsAndWasteLittle() {
    for (int bytes = 5; bytes < 100_000; bytes++) {
      long size = SizeClasses.roundUp(bytes);
      int step = size == SizeClasses.roundUp(bytes - 1) ? 0 : 1;
      assertThat(size).isBetween((long) bytes, (long) bytes + Math.max(3, bytes / 8));
      assertThat(SizeClasses.index(bytes)).isEqualTo(SizeClasses.index(bytes - 1) + step);
    }
  }

  @Test
  void emptyPagesGoBackInShortSteps() {
    Allocator allocator = new SlabAllocator();
    long[] blocks = LongStream.range(0, 8_000).map(_ -> allocator.allocate(4096)).toArray();
    Arrays.stream(blocks).forEach(block -> allocator.free(block, 4096));

    long held = allocator.heldBytes();
    assertThat(held).isGreaterThan(30 << 20);
    while (allocator.returnSome()) {
      assertThat(held - allocator.heldBytes()).isBetween(1L, 1L << 20);
      held = allocator.heldBytes();
    }
    assertThat(held).isLessThan(5 << 20);
  }

  @Test
  void largeBlocksNeverOverlapAndFreedOnesServeAnySize() {
    Random random = new Random(1);
    Allocator allocator = new SlabAllocator();
    TreeMap<Long, Long> sizes = new TreeMap<>();
    for (int step = 0; step < 3_000; step++) {
      long size = random.nextLong(33_000, 200_000);
      long address;
      if (sizes.size() < 10) {
        address = allocator.allocate(size);
      } else {
        long old = List.copyOf(sizes.keySet()).get(random.nextInt(sizes.size()));
        if (random.nextBoolean()) {
          allocator.free(old, sizes.remove(old));
          continue;
        }
        address = allocator.resize(old, sizes.remove(old), size);
      }
      var before = sizes.floorEntry(address + size - 1);
      assertThat(before == null ? 0 : before.getKey() + before.getValue())
          .isLessThanOrEqualTo(address);
      sizes.put(address, size);
    }
    sizes.forEach(allocator::free);

    long held = allocator.heldBytes();
    assertThat(held).isLessThan(4 << 20);
    long whole = allocator.allocate(held / 2);
    assertThat(allocator.resize(whole, held / 2, held / 4 * 3)).isEqualTo(whole);
    assertThat(allocator.heldBytes()).isEqualTo(held);
    allocator.free(whole, held / 4 * 3);
    allocator.purge();
    assertThat(allocator.heldBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void blocksKeepTheirBytesAndAllMemoryComesBack(long seed) {
    Random random = new Random(seed);
    Allocator allocator = new SlabAllocator();
    List<Block> blocks = new ArrayList<>();
    for (int step = 0; step < 40_000 || !blocks.isEmpty(); step++) {
      byte[] content = new byte[random.nextInt(1 << random.nextInt(16))];
      random.nextBytes(content);
      long address;
      if (step < 40_000 && (blocks.isEmpty() || random.nextInt(10) < 6)) {
        address = allocator.allocate(content.length);
      } else {
        Block old = blocks.remove(random.nextInt(blocks.size()));
        assertThat(old.read(old.content.length)).isEqualTo(old.content);
        if (random.nextInt(4) > 0) {
          allocator.free(old.address, old.content.length);
          continue;
        }
        int kept = Math.min(old.content.length, content.length);
        byte[] before = old.read(kept);
        address = allocator.resize(old.address, old.content.length, content.length);
        assertThat(new Block(address, content).read(kept)).isEqualTo(before);
      }
      Memory.copy(content, 0, address, content.length);
      blocks.add(new Block(address, content));
    }
    assertThat(allocator.usedBytes()).isZero();
  }
}
