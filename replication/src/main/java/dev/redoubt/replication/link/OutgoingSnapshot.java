package dev.redoubt.replication.link;

import dev.redoubt.replication.log.History;
import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Frames a snapshot for the wire: between two marks as it is made, or after its length. */
final class OutgoingSnapshot {
  private final SnapshotSource source;
  private final @Nullable String mark;
  private boolean begun;
  private boolean sent;

  private OutgoingSnapshot(SnapshotSource source, @Nullable String mark) {
    this.source = source;
    this.mark = mark;
  }

  static OutgoingSnapshot betweenMarks(SnapshotSource source) {
    return new OutgoingSnapshot(source, History.randomId());
  }

  /** It waits in {@code folder} until it is complete. */
  static OutgoingSnapshot afterItsLength(SnapshotSource source, Path folder) {
    return new OutgoingSnapshot(MeasuredSnapshot.of(source, folder), null);
  }

  void onProgress(Runnable listener) {
    source.onProgress(listener);
  }

  /** Returns null if nothing is ready. */
  @Nullable ByteBuf next() {
    if (mark != null && !begun) {
      begun = true;
      return Wire.bytes(Wire.EOF_PREFIX + mark + "\r\n");
    }
    if (mark != null && source.isExhausted()) {
      sent = true;
      return Wire.bytes(mark);
    }
    ByteBuf bytes = source.poll();
    begun |= bytes != null;
    sent = mark == null && source.isExhausted();
    return bytes;
  }

  /** Until it has, keepalives may be sent. */
  boolean hasBegun() {
    return begun;
  }

  boolean isSent() {
    return sent;
  }

  void close() {
    source.close();
  }
}
