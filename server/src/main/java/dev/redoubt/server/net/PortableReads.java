package dev.redoubt.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;

/** Has a channel without a ring read into the {@link ReceiveBuffers} of whichever loop it is on. */
final class PortableReads extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int BUFFER_BYTES = 128 * 1024;
  private static final int MAX_READS_IN_A_ROW = 16;

  private static final FastThreadLocal<ReceiveBuffers> BUFFERS =
      new FastThreadLocal<>() {
        @Override
        protected ReceiveBuffers initialValue() {
          return new ReceiveBuffers(BUFFER_BYTES);
        }
      };

  PortableReads() {
    super(MAX_READS_IN_A_ROW);
  }

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public ByteBuf allocate(ByteBufAllocator unused) {
        return BUFFERS.get().allocate();
      }

      @Override
      public int guess() {
        return BUFFER_BYTES;
      }
    };
  }
}
