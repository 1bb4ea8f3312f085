package dev.redoubt.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SpareBlocksTest {
  private static final int LIMIT_BYTES = 1 << 20;

  private final SpareBlocks spares = new SpareBlocks();

  @AfterEach
  void freeAll() {
    spares.limitTo(0);
    assertThat(spares.heldBytes()).isZero();
  }

  @Test
  void aBlockGoesToTheNextBufferThatOutgrowsASmallOne() {
    spares.limitTo(LIMIT_BYTES);
    var first = new NativeBuffer(spares);
    long block = first.reserve(500_000);
    first.release();

    var second = new NativeBuffer(spares);
    assertThat(second.reserve(1000)).isNotEqualTo(block);
    assertThat(second.reserve(20_000)).isEqualTo(block);
    assertThat(spares.heldBytes()).isZero();
    second.release();
  }

  @Test
  void buffersThatTradeBlocksKeepTheirOwnBytes() {
    spares.limitTo(LIMIT_BYTES);
    Random random = new Random(1);
    List<NativeBuffer> buffers = Stream.generate(() -> new NativeBuffer(spares)).limit(8).toList();
    for (int step = 0; step < 3000; step++) {
      int owner = random.nextInt(buffers.size());
      NativeBuffer buffer = buffers.get(owner);
      int bytes = 1 + random.nextInt(1 << random.nextInt(20));
      Memory.fill(buffer.reserve(bytes), bytes, owner);
      buffer.advance(bytes);
      for (long at = 0; at < buffer.size(); at += 4001) {
        assertThat(Memory.getByte(buffer.address() + at)).isEqualTo(owner);
      }
      switch (random.nextInt(4)) {
        case 0 -> buffer.move(2 * buffer.size(), 8 * buffer.size());
        case 1 -> buffer.release();
        default -> {}
      }
      assertThat(spares.heldBytes()).isBetween(0L, (long) LIMIT_BYTES);
    }
    buffers.forEach(NativeBuffer::release);
  }
}
