package dev.redoubt.replication.link;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a snapshot that is being made. The link thread takes them no faster than the replica
 * does.
 */
public interface SnapshotSource {
  /** {@code listener} is to run whenever {@link #poll} may have more to give. */
  void onProgress(Runnable listener);

  /**
   * Returns the next bytes, for the caller to release, or null if none are ready.
   *
   * @throws java.io.UncheckedIOException if bytes that waited on disk are lost
   */
  @Nullable ByteBuf poll();

  boolean isExhausted();

  /** No more will be taken. */
  void close();
}
