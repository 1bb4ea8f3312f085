package dev.redoubt.replication.log;

import dev.redoubt.bytes.Libc;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledUnsafeDirectByteBuf;
import java.lang.foreign.MemorySegment;

/**
 * Memory from {@code malloc}, freed at the last release. Netty's pool would keep for good what one
 * huge value or one slow replica had made the backlog grow to.
 */
final class ChunkBuffer extends UnpooledUnsafeDirectByteBuf {
  private final long address;

  ChunkBuffer(int bytes) {
    this(Libc.realloc(0, bytes), bytes);
  }

  private ChunkBuffer(long address, int bytes) {
    super(
        UnpooledByteBufAllocator.DEFAULT,
        MemorySegment.ofAddress(address).reinterpret(bytes).asByteBuffer(),
        bytes);
    this.address = address;
  }

  @Override
  protected void deallocate() {
    super.deallocate();
    Libc.free(address);
  }
}
