package dev.redoubt.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledUnsafeDirectByteBuf;
import io.netty.channel.uring.IoUringBufferRingAllocator;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * The buffers that the kernel receives into. Netty's pool would give their memory back to the
 * system after each burst, and pay a page fault for every 4 KB of the next. Any thread may release
 * one.
 */
final class ReceiveBuffers implements IoUringBufferRingAllocator {
  private final class Buffer extends UnpooledUnsafeDirectByteBuf {
    Buffer() {
      super(UnpooledByteBufAllocator.DEFAULT, bufferBytes, bufferBytes);
    }

    @Override
    protected void deallocate() {
      if (!newestFirst.offerFirst(this)) {
        super.deallocate();
      }
    }

    ByteBuf renew() {
      resetRefCnt();
      return clear();
    }
  }

  private final int bufferBytes;
  private final BlockingDeque<Buffer> newestFirst;

  ReceiveBuffers(int bufferBytes, int maxSpares) {
    this.bufferBytes = bufferBytes;
    newestFirst = new LinkedBlockingDeque<>(maxSpares);
  }

  @Override
  public ByteBuf allocate() {
    Buffer spare = newestFirst.poll();
    return spare == null ? new Buffer() : spare.renew();
  }

  @Override
  public void lastBytesRead(int attempted, int actual) {}
}
