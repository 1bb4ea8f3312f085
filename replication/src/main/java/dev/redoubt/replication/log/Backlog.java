package dev.redoubt.replication.log;

import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Memory;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The recent bytes of the stream, which are also every replica's output buffer.
 *
 * <p>They lie in a chain of equal chunks. A replica has a {@link Cursor} on the chain and its
 * socket is given slices of the chunks, so a write is copied once however many replicas there are.
 * A chunk goes when it is older than the size to keep and no cursor needs it.
 *
 * <p>One thread at a time writes. It copies past the published end without the lock, so a huge
 * value holds up no reader.
 */
public final class Backlog {
  private static final int CHUNK_BYTES = 64 * 1024;

  private final IntFunction<ByteBuf> allocator;
  private final int chunkBytes;
  private final List<Cursor> cursors = new CopyOnWriteArrayList<>();
  private long keptBytes;
  private Chunk head = new Chunk(0);
  private Chunk tail = head;
  private volatile long end;

  private static final class Chunk {
    final long start;

    /** Null until the first byte is written, so that an idle backlog holds no memory. */
    @Nullable ByteBuf bytes;

    @Nullable Chunk next;

    Chunk(long start) {
      this.start = start;
    }

    void release() {
      if (bytes != null) {
        bytes.release();
      }
    }
  }

  public Backlog() {
    this(ChunkBuffer::new, CHUNK_BYTES);
  }

  Backlog(IntFunction<ByteBuf> allocator, int chunkBytes) {
    this.allocator = allocator;
    this.chunkBytes = chunkBytes;
  }

  /** Sets how much stays for replicas that may come back. */
  public synchronized void keep(long bytes) {
    keptBytes = bytes;
    trim();
  }

  /** The offset of the oldest byte. */
  public synchronized long start() {
    return head.start;
  }

  /** The offset after the newest byte. */
  public long end() {
    return end;
  }

  public void append(long address, long length) {
    for (long copied = 0; copied < length; ) {
      int used = (int) (end + copied - tail.start);
      int count = (int) Math.min(length - copied, chunkBytes - used);
      if (tail.bytes == null) {
        tail.bytes = allocator.apply(chunkBytes);
      }
      Memory.copy(address + copied, tail.bytes.memoryAddress() + used, count);
      copied += count;
      if (used + count == chunkBytes) {
        tail.next = new Chunk(tail.start + chunkBytes);
        tail = tail.next;
      }
    }
    publish(length);
    for (Cursor cursor : cursors) {
      cursor.onAppend.run();
    }
  }

  private synchronized void publish(long length) {
    end += length;
    for (Cursor cursor : cursors) {
      cursor.excusedBytes = Math.max(cursor.excusedBytes, length);
    }
    trim();
  }

  /** Frees every byte and closes every cursor. For the writer. */
  public synchronized void restartAt(long offset) {
    closeCursors();
    for (Chunk chunk = head; chunk != null; chunk = chunk.next) {
      chunk.release();
    }
    head = new Chunk(offset);
    tail = head;
    end = offset;
  }

  void closeCursors() {
    cursors.forEach(Cursor::close);
  }

  /** Returns null if the bytes from {@code offset} on are not all here. */
  public synchronized @Nullable Cursor open(long offset) {
    return offset < head.start || offset > end ? null : newCursor(offset);
  }

  public synchronized Cursor openAtEnd() {
    return newCursor(end);
  }

  private Cursor newCursor(long offset) {
    Chunk chunk = head;
    while (offset >= chunk.start + chunkBytes) {
      chunk = requireNonNull(chunk.next);
    }
    Cursor cursor = new Cursor(chunk, offset);
    cursors.add(cursor);
    return cursor;
  }

  private void trim() {
    long needed = end - keptBytes;
    for (Cursor cursor : cursors) {
      needed = Math.min(needed, cursor.offset);
    }
    while (head.start + chunkBytes <= needed) {
      head.release();
      head = requireNonNull(head.next);
    }
  }

  /** One reader's place. It pins everything from there on until it is closed. */
  public final class Cursor {
    private Chunk chunk;
    private long offset;
    private long excusedBytes;
    private boolean closed;
    private volatile Runnable onAppend = () -> {};

    private Cursor(Chunk chunk, long offset) {
      this.chunk = chunk;
      this.offset = offset;
      this.excusedBytes = end - offset;
    }

    /** {@code listener} runs on the writer's thread. */
    public void onAppend(Runnable listener) {
      onAppend = listener;
    }

    /** Returns the next bytes, for the caller to release, or null if there are none. */
    public @Nullable ByteBuf read() {
      synchronized (Backlog.this) {
        if (closed || offset == end) {
          return null;
        }
        int from = (int) (offset - chunk.start);
        int count = (int) Math.min(end - offset, chunkBytes - from);
        ByteBuf slice = requireNonNull(chunk.bytes).retainedSlice(from, count);
        offset += count;
        excusedBytes = Math.min(excusedBytes, end - offset);
        if (from + count == chunkBytes) {
          chunk = requireNonNull(chunk.next);
          trim();
        }
        return slice;
      }
    }

    /**
     * How far the reader is behind through its own slowness. What it was behind at the start and
     * its largest single write do not count until it has worked them off, or it would be dropped
     * for things that it would meet again on its return.
     */
    public long overdueBytes() {
      synchronized (Backlog.this) {
        return Math.max(0, end - offset - excusedBytes);
      }
    }

    public long unreadBytes() {
      synchronized (Backlog.this) {
        return closed ? 0 : end - offset;
      }
    }

    public void close() {
      synchronized (Backlog.this) {
        closed = true;
        cursors.remove(this);
        trim();
      }
    }
  }
}
