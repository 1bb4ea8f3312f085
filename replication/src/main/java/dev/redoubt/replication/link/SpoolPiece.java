package dev.redoubt.replication.link;

import static java.util.Objects.requireNonNull;

import dev.redoubt.replication.log.Backlog;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A stretch of the stream, in memory or in a file of its own. */
final class SpoolPiece {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final Queue<ByteBuf> buffers = new ArrayDeque<>();
  private final long length;
  private @Nullable SpillFile file;

  /** While this is set the piece belongs to the spool's thread, and otherwise to the link's. */
  boolean lent;

  /** Takes about {@code wantedBytes} from the cursor. */
  SpoolPiece(Backlog.Cursor from, long wantedBytes) {
    long taken = 0;
    for (ByteBuf bytes; taken < wantedBytes && (bytes = from.read()) != null; ) {
      buffers.add(bytes);
      taken += bytes.readableBytes();
    }
    length = taken;
  }

  long length() {
    return length;
  }

  boolean isStored() {
    return !lent && file != null;
  }

  /** Returns null unless the piece is in memory. */
  @Nullable ByteBuf poll() {
    return lent ? null : buffers.poll();
  }

  boolean isDrained() {
    return buffers.isEmpty();
  }

  /** If this fails, the piece is still in memory. */
  void store(Path folder, long leftFreeBytes) throws IOException {
    if (Files.getFileStore(folder).getUsableSpace() - length < leftFreeBytes) {
      throw new IOException("they would take over half of the free space in " + folder);
    }
    SpillFile created = new SpillFile(folder);
    try {
      for (ByteBuf bytes : buffers) {
        created.append(bytes.retainedDuplicate());
      }
    } catch (IOException e) {
      created.close();
      throw e;
    }
    release();
    file = created;
  }

  void load() throws IOException {
    SpillFile stored = requireNonNull(file);
    file = null;
    try {
      for (long position = 0; position < length; position += BUFFER_BYTES) {
        buffers.add(stored.read(position, (int) Math.min(BUFFER_BYTES, length - position)));
      }
    } finally {
      stored.close();
    }
  }

  void release() {
    buffers.forEach(ByteBuf::release);
    buffers.clear();
    if (file != null) {
      file.close();
    }
  }
}
