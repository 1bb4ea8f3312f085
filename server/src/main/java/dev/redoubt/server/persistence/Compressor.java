package dev.redoubt.server.persistence;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.LZFEncoder;
import com.ning.compress.lzf.util.ChunkEncoderFactory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** Replaces the long strings of chunks with their LZF form, away from the engine. */
final class Compressor {
  /** Shorter strings rarely shrink by enough to repay the time. */
  static final int MIN_BYTES = 128;

  static final int MAX_BYTES = 1024 * 1024;

  /** What is saved then also pays for the longer header. */
  private static final double WORST_RATIO = 0.9;

  private static final int BLOCK_BYTES = LZFChunk.MAX_CHUNK_LEN;
  private static final int FRAME_BYTES = LZFChunk.HEADER_LEN_COMPRESSED;

  private final ChunkEncoder encoder =
      ChunkEncoderFactory.safeNonAllocatingInstance(BLOCK_BYTES, new BufferRecycler());
  private final byte[] block = new byte[BLOCK_BYTES];
  private final byte[] framed = new byte[LZFEncoder.estimateMaxWorkspaceSize(BLOCK_BYTES)];

  /** Takes over the chunk. */
  ByteBuf compress(Chunk chunk) {
    ByteBuf plain = chunk.bytes();
    int[] strings = chunk.longStrings();
    ByteBuf result = ByteBufAllocator.DEFAULT.directBuffer(plain.readableBytes());
    ByteBuf packed = ByteBufAllocator.DEFAULT.directBuffer(plain.readableBytes());
    int copied = 0;
    for (int i = 0; i < strings.length; i += 3) {
      if (pack(plain, strings[i + 1], strings[i + 2], packed.clear())) {
        result.writeBytes(plain, copied, strings[i] - copied).writeByte(Rdb.STRING_COMPRESSED);
        writeLength(packed.readableBytes(), result);
        writeLength(strings[i + 2] - strings[i + 1], result);
        result.writeBytes(packed);
        copied = strings[i + 2];
      }
    }
    result.writeBytes(plain, copied, plain.writerIndex() - copied);
    packed.release();
    plain.release();
    return result;
  }

  /** Says whether every block shrank. Blocks without their frames join into one LZF string. */
  private boolean pack(ByteBuf plain, int from, int to, ByteBuf packed) {
    int evenBytes = Math.ceilDiv(to - from, Math.ceilDiv(to - from, BLOCK_BYTES));
    for (int at = from; at < to; at += evenBytes) {
      int length = Math.min(evenBytes, to - at);
      plain.getBytes(at, block, 0, length);
      int end = encoder.appendEncodedIfCompresses(block, WORST_RATIO, 0, length, framed, 0);
      if (end < 0) {
        return false;
      }
      packed.writeBytes(framed, FRAME_BYTES, end - FRAME_BYTES);
    }
    return true;
  }

  private static void writeLength(int length, ByteBuf target) {
    target.ensureWritable(RdbOutput.MAX_LENGTH_BYTES);
    int at = target.writerIndex();
    target.writerIndex(at + RdbOutput.putLength(length, target.memoryAddress() + at));
  }
}
