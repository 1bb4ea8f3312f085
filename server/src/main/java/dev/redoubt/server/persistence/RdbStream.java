package dev.redoubt.server.persistence;

import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.Snapshot;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the keyspace as the bytes of an RDB file. The engine makes them with {@link
 * #advance}, and one other thread takes them with {@link #poll}, which also compresses and sums
 * them. The snapshot's cursor waits for the taker, unless it is told to {@link #hurry}.
 */
final class RdbStream implements SnapshotSource {
  /**
   * @param folder where bytes wait that writes have saved ahead of the taker
   */
  record Options(RdbDialect dialect, boolean compressed, boolean summed, Path folder) {}

  private static final int CHUNK_BYTES = 64 * 1024;

  /** The cursor rests while this many chunks are ready, and until half of them are taken. */
  private static final int ENOUGH_CHUNKS = 32;

  private static final int CHUNKS_IN_MEMORY = 4 * ENOUGH_CHUNKS;

  private final Options options;
  private final long enoughBytes;
  private final ChunkQueue queue;
  private final RdbWriter writer;
  private final Snapshot snapshot;
  private final Runnable onDemand;
  private volatile Runnable onProgress = () -> {};
  private volatile boolean resting;
  private boolean written;
  private boolean hurries;

  // The taker's.
  private @Nullable Compressor compressor;
  private @Nullable IOException failure;
  private long checksum;
  private boolean exhausted;

  /**
   * Begins a snapshot of this moment. Its owner must advance it until it {@link #isWritten}.
   *
   * @param notes the file's auxiliary fields, in ASCII
   * @param onDemand runs on the taker's thread when it is worth advancing again
   */
  RdbStream(Keyspace keyspace, Options options, Map<String, String> notes, Runnable onDemand) {
    this(keyspace, options, notes, onDemand, CHUNK_BYTES);
  }

  RdbStream(
      Keyspace keyspace,
      Options options,
      Map<String, String> notes,
      Runnable onDemand,
      int chunkBytes) {
    this.options = options;
    this.onDemand = onDemand;
    enoughBytes = (long) ENOUGH_CHUNKS * chunkBytes;
    queue =
        new ChunkQueue(
            options.folder, (long) CHUNKS_IN_MEMORY * chunkBytes, () -> onProgress.run());
    writer =
        new RdbWriter(
            () -> new RdbOutput(chunkBytes, options.compressed, queue.addLane()), options.dialect);
    writer.begin(keyspace, notes);
    snapshot = keyspace.beginSnapshot(writer);
  }

  /** Saves a little more. Returns false if it has finished, or must wait for the taker. */
  boolean advance() {
    resting = queue.hasReady(enoughBytes) && (!hurries || queue.isOverLimit());
    if (written || resting) {
      return false;
    }
    snapshot.advance();
    if (snapshot.isFinished()) {
      written = true;
      writer.end();
    }
    return !written;
  }

  /** From now on, what the taker is not ready for waits on disk. */
  void hurry() {
    hurries = true;
  }

  boolean isSwamped() {
    return queue.isSwamped();
  }

  /** Whether the engine's part is done. */
  boolean isWritten() {
    return written;
  }

  @Override
  public void onProgress(Runnable listener) {
    onProgress = listener;
  }

  @Override
  public @Nullable ByteBuf poll() {
    Chunk chunk = nextChunk();
    if (resting && !queue.hasReady(enoughBytes / 2)) {
      onDemand.run();
    }
    if (chunk != null) {
      return finish(chunk);
    }
    if (exhausted || !queue.isDrained()) {
      return null;
    }
    exhausted = true;
    queue.close();
    return Unpooled.directBuffer(Long.BYTES).writeLongLE(checksum);
  }

  @Override
  public boolean isExhausted() {
    return exhausted;
  }

  /** The taker wants no more. What is left of the snapshot is thrown away. */
  @Override
  public void close() {
    queue.close();
    onDemand.run();
  }

  /** Once a chunk is lost, no later one may come out. */
  private @Nullable Chunk nextChunk() {
    if (failure == null) {
      try {
        return queue.poll();
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new UncheckedIOException(failure);
  }

  private ByteBuf finish(Chunk chunk) {
    ByteBuf bytes = chunk.bytes();
    if (chunk.longStrings().length > 0) {
      if (compressor == null) {
        compressor = new Compressor();
      }
      bytes = compressor.compress(chunk);
    }
    if (options.summed) {
      checksum = Crc64.update(checksum, bytes.memoryAddress(), bytes.readableBytes());
    }
    return bytes;
  }
}
