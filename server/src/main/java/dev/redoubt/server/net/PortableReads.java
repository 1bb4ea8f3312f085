package dev.redoubt.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** Has a channel without a ring read into its loop's {@link ReceiveBuffers}. */
final class PortableReads extends DefaultMaxMessagesRecvByteBufAllocator {
  static final int BUFFER_BYTES = 128 * 1024;

  private static final int MAX_READS_IN_A_ROW = 16;

  private final ReceiveBuffers buffers;

  PortableReads(ReceiveBuffers buffers) {
    super(MAX_READS_IN_A_ROW);
    this.buffers = buffers;
  }

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public ByteBuf allocate(ByteBufAllocator unused) {
        return buffers.allocate();
      }

      @Override
      public int guess() {
        return BUFFER_BYTES;
      }
    };
  }
}
