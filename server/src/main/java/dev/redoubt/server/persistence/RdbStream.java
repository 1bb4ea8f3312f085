package dev.redoubt.server.persistence;

import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.Snapshot;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of the keyspace as the bytes of an RDB file. The engine makes them with {@link
 * #advance}, and one other thread takes them with {@link #poll}, which also sums them.
 *
 * <p>The snapshot's cursor waits for the taker. A write to a key that the cursor has not reached
 * cannot, so at worst one copy of the data queues here.
 */
public final class RdbStream implements SnapshotSource {
  private static final int CHUNK_BYTES = 64 * 1024;

  /** The cursor rests while this many chunks are waiting, and until half of them are taken. */
  private static final int ENOUGH_CHUNKS = 32;

  private final Queue<ByteBuf> chunks = new ArrayDeque<>();
  private final RdbWriter writer;
  private final Snapshot snapshot;
  private final Runnable onDemand;
  private volatile Runnable onProgress = () -> {};
  private volatile boolean written;
  private volatile boolean closed;
  private long checksum;
  private boolean exhausted;

  /**
   * Begins a snapshot of this moment. Its owner must advance it until it {@link #isWritten}.
   *
   * @param notes the file's auxiliary fields, in ASCII
   * @param onDemand runs on the taker's thread when it is worth advancing again
   */
  public RdbStream(
      Keyspace keyspace, RdbDialect dialect, Map<String, String> notes, Runnable onDemand) {
    this(keyspace, dialect, notes, onDemand, CHUNK_BYTES);
  }

  RdbStream(
      Keyspace keyspace,
      RdbDialect dialect,
      Map<String, String> notes,
      Runnable onDemand,
      int chunkBytes) {
    this.onDemand = onDemand;
    writer = new RdbWriter(new RdbOutput(chunkBytes, this::enqueue), dialect);
    writer.begin(Rdb.versionFor(keyspace.hasTimedFields(), dialect), notes);
    keyspace.libraries().ifPresent(writer::write);
    snapshot =
        keyspace.beginSnapshot(
            (database, entry) -> {
              if (!closed) {
                writer.write(database, entry);
              }
            });
  }

  /** Saves a few more keys. Returns false if it has finished, or must wait for the taker. */
  public boolean advance() {
    if (written || waitingChunks() >= ENOUGH_CHUNKS) {
      return false;
    }
    snapshot.advance();
    if (snapshot.isFinished()) {
      writer.end();
      written = true;
      onProgress.run();
    }
    return !written;
  }

  /** Whether the engine's part is done. */
  public boolean isWritten() {
    return written;
  }

  @Override
  public void onProgress(Runnable listener) {
    onProgress = listener;
  }

  @Override
  public @Nullable ByteBuf poll() {
    boolean noneToCome = written;
    ByteBuf chunk = dequeue();
    if (chunk != null) {
      checksum = Crc64.update(checksum, chunk.memoryAddress(), chunk.readableBytes());
    } else if (noneToCome && !exhausted) {
      exhausted = true;
      return Unpooled.buffer(Long.BYTES).writeLongLE(checksum);
    }
    return chunk;
  }

  @Override
  public boolean isExhausted() {
    return exhausted;
  }

  /** The taker wants no more. What is left of the snapshot is passed over. */
  @Override
  public void close() {
    synchronized (chunks) {
      closed = true;
      chunks.forEach(ByteBuf::release);
      chunks.clear();
    }
    onDemand.run();
  }

  private int waitingChunks() {
    synchronized (chunks) {
      return chunks.size();
    }
  }

  private void enqueue(ByteBuf chunk) {
    synchronized (chunks) {
      if (closed) {
        chunk.release();
      } else {
        chunks.add(chunk);
      }
    }
    onProgress.run();
  }

  private @Nullable ByteBuf dequeue() {
    synchronized (chunks) {
      if (chunks.size() == ENOUGH_CHUNKS / 2) {
        onDemand.run();
      }
      return chunks.poll();
    }
  }
}
