package dev.redoubt.replication.link;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.History;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the stream, in memory or in a file of its own. The file has no name once it is open,
 * so a crash leaves nothing behind.
 */
final class SpoolPiece {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final Queue<ByteBuf> buffers = new ArrayDeque<>();
  private final long length;
  private @Nullable FileChannel file;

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
    Path name = folder.resolve("spool-" + History.randomId());
    FileChannel created = FileChannel.open(name, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    try {
      for (ByteBuf bytes : buffers) {
        for (ByteBuf unwritten = bytes.duplicate(); unwritten.isReadable(); ) {
          unwritten.readBytes(created, unwritten.readableBytes());
        }
      }
    } catch (IOException e) {
      created.close();
      throw e;
    }
    release();
    file = created;
  }

  void load() throws IOException {
    try (FileChannel stored = requireNonNull(file)) {
      file = null;
      for (long position = 0; position < length; ) {
        ByteBuf bytes = ByteBufAllocator.DEFAULT.directBuffer(BUFFER_BYTES, BUFFER_BYTES);
        buffers.add(bytes);
        if (bytes.writeBytes(stored, position, BUFFER_BYTES) <= 0) {
          throw new EOFException();
        }
        position += bytes.readableBytes();
      }
    }
  }

  void release() {
    buffers.forEach(ByteBuf::release);
    buffers.clear();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
