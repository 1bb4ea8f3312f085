package dev.redoubt.server.persistence;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes RDB's numbers and strings into chunks, and gives each away when it is full. */
final class RdbOutput {
  private final int chunkBytes;
  private final Consumer<ByteBuf> sink;
  private @Nullable ByteBuf chunk;
  private long next;
  private long limit;

  RdbOutput(int chunkBytes, Consumer<ByteBuf> sink) {
    this.chunkBytes = chunkBytes;
    this.sink = sink;
  }

  void writeByte(int value) {
    makeRoom();
    Memory.putByte(next++, value);
  }

  void writeLong(long value) {
    writeLittleEndian(value, Long.BYTES);
  }

  void writeDouble(double value) {
    writeLong(Double.doubleToRawLongBits(value));
  }

  /** It is unsigned. */
  void writeLength(long length) {
    if (length >>> 6 == 0) {
      writeByte((int) length);
    } else if (length >>> 14 == 0) {
      writeByte(Rdb.LENGTH_14_BITS | (int) length >> Byte.SIZE);
      writeByte((int) length);
    } else if (length >>> Integer.SIZE == 0) {
      writeByte(Rdb.LENGTH_32_BITS);
      writeLittleEndian(Integer.reverseBytes((int) length), Integer.BYTES);
    } else {
      writeByte(Rdb.LENGTH_64_BITS);
      writeLong(Long.reverseBytes(length));
    }
  }

  void writeString(Slice string) {
    writeLength(string.length());
    for (long copied = 0; copied < string.length(); ) {
      makeRoom();
      long count = Math.min(string.length() - copied, limit - next);
      Memory.copy(string.address() + copied, next, count);
      next += count;
      copied += count;
    }
  }

  void writeString(String ascii) {
    writeLength(ascii.length());
    writeBare(ascii);
  }

  void writeBare(String ascii) {
    for (byte letter : ascii.getBytes(US_ASCII)) {
      writeByte(letter);
    }
  }

  /** Gives away the chunk in hand, full or not. */
  void flush() {
    if (chunk != null) {
      sink.accept(chunk.writerIndex((int) (next - chunk.memoryAddress())));
      chunk = null;
      limit = next;
    }
  }

  private void writeLittleEndian(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      writeByte((int) (value >>> (Byte.SIZE * i)));
    }
  }

  private void makeRoom() {
    if (next == limit) {
      flush();
      chunk = ByteBufAllocator.DEFAULT.directBuffer(chunkBytes, chunkBytes);
      next = chunk.memoryAddress();
      limit = next + chunkBytes;
    }
  }
}
