package dev.redoubt.server.persistence;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Ints;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes RDB's numbers and strings into chunks, and gives each away when it is full. */
final class RdbOutput {
  interface Sink {
    void accept(Chunk chunk);

    default void end() {}
  }

  static final int MAX_LENGTH_BYTES = 1 + Long.BYTES;

  /** Chunks double from here, because a snapshot may have many outputs that hold little. */
  private static final int FIRST_CHUNK_BYTES = 1024;

  private final int fullChunkBytes;
  private final boolean notesLongStrings;
  private final Sink sink;
  private int chunkBytes;
  private @Nullable ByteBuf chunk;
  private long start;
  private long next;
  private long limit;
  private int[] longStrings = new int[0];
  private int longStringMarks;

  RdbOutput(int chunkBytes, Consumer<ByteBuf> sink) {
    this(chunkBytes, false, chunk -> sink.accept(chunk.bytes()));
  }

  RdbOutput(int chunkBytes, boolean notesLongStrings, Sink sink) {
    this.fullChunkBytes = chunkBytes;
    this.chunkBytes = Math.min(chunkBytes, FIRST_CHUNK_BYTES);
    this.notesLongStrings = notesLongStrings;
    this.sink = sink;
  }

  /** Puts an unsigned length at an address, and counts its bytes. */
  static int putLength(long length, long address) {
    if (length >>> 6 == 0) {
      Memory.putByte(address, (int) length);
      return 1;
    }
    if (length >>> 14 == 0) {
      Memory.putByte(address, Rdb.LENGTH_14_BITS | (int) length >> Byte.SIZE);
      Memory.putByte(address + 1, (int) length);
      return 2;
    }
    if (length >>> Integer.SIZE == 0) {
      Memory.putByte(address, Rdb.LENGTH_32_BITS);
      Memory.putInt(address + 1, Integer.reverseBytes((int) length));
      return 1 + Integer.BYTES;
    }
    Memory.putByte(address, Rdb.LENGTH_64_BITS);
    Memory.putLong(address + 1, Long.reverseBytes(length));
    return MAX_LENGTH_BYTES;
  }

  void writeByte(int value) {
    makeRoom(1);
    Memory.putByte(next++, value);
  }

  void writeLong(long value) {
    makeRoom(Long.BYTES);
    Memory.putLong(next, value);
    next += Long.BYTES;
  }

  void writeDouble(double value) {
    writeLong(Double.doubleToRawLongBits(value));
  }

  /** It is unsigned. */
  void writeLength(long length) {
    makeRoom(MAX_LENGTH_BYTES);
    next += putLength(length, next);
  }

  void writeString(Slice string) {
    int length = string.length();
    if (length >= Compressor.MIN_BYTES && length <= Compressor.MAX_BYTES && notesLongStrings) {
      writeLongString(string);
    } else if (length <= limit - next - MAX_LENGTH_BYTES) {
      // Most fit the chunk, and are so short that checking for room twice would show.
      long body = next + putLength(length, next);
      string.copyTo(body);
      next = body + length;
    } else {
      writeLength(length);
      writeBare(string);
    }
  }

  /** It is kept within one chunk. */
  private void writeLongString(Slice string) {
    makeRoom(MAX_LENGTH_BYTES + string.length());
    mark();
    writeLength(string.length());
    mark();
    writeBare(string);
    mark();
  }

  void writeString(String ascii) {
    writeLength(ascii.length());
    writeBare(ascii);
  }

  void writeBare(Slice bytes) {
    long from = bytes.address();
    long left = bytes.length();
    for (long room; left > (room = limit - next); left -= room) {
      append(from, room);
      from += room;
      nextChunk(1);
    }
    append(from, left);
  }

  void writeBare(String ascii) {
    for (byte letter : ascii.getBytes(US_ASCII)) {
      writeByte(letter);
    }
  }

  /** Gives away the chunk in hand, full or not. */
  void flush() {
    if (chunk != null) {
      chunk.writerIndex((int) (next - start));
      sink.accept(new Chunk(chunk, Arrays.copyOf(longStrings, longStringMarks)));
      chunk = null;
      longStringMarks = 0;
      limit = next;
    }
  }

  /** Flushes, and tells the sink that no more will come. */
  void end() {
    flush();
    sink.end();
  }

  private void append(long from, long bytes) {
    Memory.copy(from, next, bytes);
    next += bytes;
  }

  private void mark() {
    longStrings = Ints.ensureCapacity(longStrings, longStringMarks + 1, longStringMarks);
    longStrings[longStringMarks++] = (int) (next - start);
  }

  private void makeRoom(int bytes) {
    if (limit - next < bytes) {
      nextChunk(bytes);
    }
  }

  private void nextChunk(int leastBytes) {
    flush();
    int bytes = Math.max(leastBytes, chunkBytes);
    chunkBytes = Math.min(2 * chunkBytes, fullChunkBytes);
    chunk = ByteBufAllocator.DEFAULT.directBuffer(bytes, bytes);
    start = chunk.memoryAddress();
    next = start;
    limit = start + bytes;
  }
}
