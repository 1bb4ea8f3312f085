package dev.redoubt.replication.link;

import dev.redoubt.replication.log.History;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Frames a snapshot for the wire: between two marks as it is made or, for a replica that must know
 * the length first, all at once when it is complete.
 */
final class OutgoingSnapshot {
  private final SnapshotSource source;
  private final @Nullable String mark;
  private final Deque<ByteBuf> ready = new ArrayDeque<>();
  private boolean complete;

  OutgoingSnapshot(SnapshotSource source, boolean withEofMark) {
    this.source = source;
    this.mark = withEofMark ? History.randomId() : null;
    if (withEofMark) {
      ready.add(Wire.bytes(Wire.EOF_PREFIX + mark + "\r\n"));
    }
  }

  /** Returns null if nothing is ready. */
  @Nullable ByteBuf next() {
    if (!complete) {
      pull();
    }
    return hasBegun() ? ready.poll() : null;
  }

  /** Until it has, keepalives may be sent. */
  boolean hasBegun() {
    return mark != null || complete;
  }

  boolean isSent() {
    return complete && ready.isEmpty();
  }

  void close() {
    source.close();
    ready.forEach(ByteBuf::release);
    ready.clear();
  }

  private void pull() {
    while (mark == null || ready.isEmpty()) {
      ByteBuf bytes = source.poll();
      if (bytes == null) {
        break;
      }
      ready.add(bytes);
    }
    complete = source.isExhausted();
    if (complete && mark != null) {
      ready.addLast(Wire.bytes(mark));
    } else if (complete) {
      long length = ready.stream().mapToLong(ByteBuf::readableBytes).sum();
      ready.addFirst(Wire.bytes("$" + length + "\r\n"));
    }
  }
}
