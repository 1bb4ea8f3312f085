package dev.redoubt.replication.link;

import dev.redoubt.replication.log.History;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/** Finds where a snapshot ends in what the primary sends. */
sealed interface IncomingSnapshot {
  /** {@code header} is the line before the snapshot. */
  static IncomingSnapshot announcedBy(String header) {
    if (header.startsWith(Wire.EOF_PREFIX)
        && header.length() == Wire.EOF_PREFIX.length() + History.ID_LENGTH) {
      return new Marked(Wire.bytes(header.substring(Wire.EOF_PREFIX.length())));
    }
    if (header.matches("\\$[1-9]\\d{0,17}")) {
      return new Counted(Long.parseLong(header.substring(1)));
    }
    throw new LinkException("it sent " + header + " in place of a snapshot");
  }

  /** Reads what belongs to the snapshot, and returns its content for the caller to release. */
  ByteBuf take(ByteBuf input);

  boolean isComplete();

  final class Counted implements IncomingSnapshot {
    private long missingBytes;

    private Counted(long length) {
      missingBytes = length;
    }

    @Override
    public ByteBuf take(ByteBuf input) {
      int count = (int) Math.min(missingBytes, input.readableBytes());
      missingBytes -= count;
      return input.readRetainedSlice(count);
    }

    @Override
    public boolean isComplete() {
      return missingBytes == 0;
    }
  }

  /** Nothing follows the mark until the replica speaks, so only the latest bytes can be it. */
  final class Marked implements IncomingSnapshot {
    private final ByteBuf mark;
    private byte[] latest = {};

    private Marked(ByteBuf mark) {
      this.mark = mark;
    }

    @Override
    public ByteBuf take(ByteBuf input) {
      int length = latest.length + input.readableBytes();
      ByteBuf joined = input.alloc().directBuffer(length).writeBytes(latest).writeBytes(input);
      int content = Math.max(0, length - mark.readableBytes());
      latest = ByteBufUtil.getBytes(joined, content, length - content);
      return joined.writerIndex(content);
    }

    @Override
    public boolean isComplete() {
      return mark.equals(Unpooled.wrappedBuffer(latest));
    }
  }
}
