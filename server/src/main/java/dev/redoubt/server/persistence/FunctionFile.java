package dev.redoubt.server.persistence;

import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.storage.Keyspace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * An RDB file with the libraries of functions and no keys, for {@code redis-cli --functions-rdb}.
 */
public final class FunctionFile implements SnapshotSource {
  private static final int CHUNK_BYTES = 16 * 1024;

  /** On the heap, where the sources are too, so nothing needs to be released. */
  private final ByteBuf file = Unpooled.buffer();

  private long checksum;
  private boolean exhausted;

  public FunctionFile(Keyspace keyspace) {
    RdbOutput output = new RdbOutput(CHUNK_BYTES, this::append);
    output.writeBare(Rdb.header(Rdb.WRITTEN_VERSION));
    keyspace.libraries().ifPresent(all -> FunctionDump.writeSources(all.sources(), output));
    output.writeByte(Rdb.END);
    output.flush();
    file.writeLongLE(checksum);
  }

  private void append(ByteBuf chunk) {
    checksum = Crc64.update(checksum, chunk.memoryAddress(), chunk.readableBytes());
    file.writeBytes(chunk);
    chunk.release();
  }

  @Override
  public void onProgress(Runnable listener) {}

  @Override
  public @Nullable ByteBuf poll() {
    ByteBuf next = exhausted ? null : file;
    exhausted = true;
    return next;
  }

  @Override
  public boolean isExhausted() {
    return exhausted;
  }

  @Override
  public void close() {}
}
