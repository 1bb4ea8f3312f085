package dev.redoubt.replication.link;

import dev.redoubt.replication.group.Probe;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;

/**
 * Between members of a group the stream is cut into frames, so that a probe can travel anywhere in
 * it, even in the middle of a huge value, and take up no offsets. An instance reads one stream.
 *
 * <pre>
 * | 'W' | length: 4 | so many bytes of the log |
 * | 'P' | expiry: 8 | lease in milliseconds: 4 |
 * </pre>
 */
final class Frames {
  private static final byte WRITES = 'W';
  private static final byte PROBE = 'P';
  private static final int WRITES_HEADER_BYTES = 1 + Integer.BYTES;
  private static final int PROBE_BYTES = 1 + Long.BYTES + Integer.BYTES;

  private final ByteBuf header = Unpooled.wrappedBuffer(new byte[PROBE_BYTES]).clear();
  private final Consumer<ByteBuf> onWrites;
  private final Consumer<Probe> onProbe;
  private int missingWrites;

  /** {@code onWrites} takes over each buffer. */
  Frames(Consumer<ByteBuf> onWrites, Consumer<Probe> onProbe) {
    this.onWrites = onWrites;
    this.onProbe = onProbe;
  }

  static ByteBuf headerOf(ByteBuf writes, ByteBufAllocator allocator) {
    return allocator
        .ioBuffer(WRITES_HEADER_BYTES)
        .writeByte(WRITES)
        .writeInt(writes.readableBytes());
  }

  static ByteBuf encode(Probe probe, ByteBufAllocator allocator) {
    return allocator
        .ioBuffer(PROBE_BYTES)
        .writeByte(PROBE)
        .writeLong(probe.expiry())
        .writeInt(probe.leaseMillis());
  }

  /** Consumes all of {@code input}, which may be cut anywhere. */
  void read(ByteBuf input) {
    while (input.isReadable()) {
      if (missingWrites > 0) {
        int length = Math.min(missingWrites, input.readableBytes());
        missingWrites -= length;
        onWrites.accept(input.readRetainedSlice(length));
      } else {
        header.writeByte(input.readByte());
        readHeaderIfWhole();
      }
    }
  }

  private void readHeaderIfWhole() {
    byte type = header.getByte(0);
    if (type == WRITES && header.writerIndex() == WRITES_HEADER_BYTES) {
      missingWrites = header.getInt(1);
      header.clear();
    } else if (type == PROBE && header.writerIndex() == PROBE_BYTES) {
      onProbe.accept(new Probe(header.getLong(1), header.getInt(1 + Long.BYTES)));
      header.clear();
    }
    if ((type != WRITES && type != PROBE) || missingWrites < 0) {
      throw new LinkException("its stream has a malformed frame");
    }
  }
}
