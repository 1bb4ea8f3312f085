package dev.redoubt.replication.link;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A file for bytes that wait for a slow taker. It is made when first written, and has no name once
 * it is open, so a crash leaves nothing behind. One thread may append while another reads.
 */
public final class SpillFile {
  private final Path folder;
  private @Nullable FileChannel channel;
  private long size;
  private boolean closed;

  public SpillFile(Path folder) {
    this.folder = folder;
  }

  /** Releases {@code bytes}, and returns their position. */
  public long append(ByteBuf bytes) throws IOException {
    try {
      long position = size;
      while (bytes.isReadable()) {
        size += bytes.readBytes(channel(), size, bytes.readableBytes());
      }
      return position;
    } finally {
      bytes.release();
    }
  }

  /** The caller releases the bytes. */
  public ByteBuf read(long position, int length) throws IOException {
    ByteBuf bytes = ByteBufAllocator.DEFAULT.directBuffer(length, length);
    try {
      while (bytes.isWritable()) {
        if (bytes.writeBytes(channel(), position + bytes.writerIndex(), bytes.writableBytes())
            < 0) {
          throw new EOFException("a temporary file is cut short");
        }
      }
      return bytes.retain();
    } finally {
      bytes.release();
    }
  }

  public synchronized void close() {
    closed = true;
    FileChannel open = channel;
    if (open != null) {
      // Closing frees the file's blocks, which no caller should have to wait for.
      Thread.ofPlatform().name("spill-close").daemon().start(() -> close(open));
    }
    channel = null;
  }

  private static void close(FileChannel open) {
    try {
      open.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(SpillFile.class).warn("Cannot close a temporary file", e);
    }
  }

  private synchronized FileChannel channel() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (channel == null) {
      Path path = Files.createTempFile(folder, "temp-spill-", null);
      channel = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
    }
    return channel;
  }
}
