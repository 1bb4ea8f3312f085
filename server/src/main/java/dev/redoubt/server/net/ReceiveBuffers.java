package dev.redoubt.server.net;

import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Memory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledUnsafeDirectByteBuf;
import io.netty.channel.uring.IoUringBufferRingAllocator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The buffers that the kernel receives into, for one loop. Any thread may release one.
 *
 * <p>They lie side by side and the first free one is used next. So few are in use, and a request
 * that fills several often arrives in one run of memory, which needs no copy to join it. Netty's
 * pool would also give their memory back to the system after each burst, and pay a page fault for
 * every 4 KB of the next.
 */
final class ReceiveBuffers implements IoUringBufferRingAllocator {
  /** This much is mapped at a time, and free buffers keep no more. */
  private static final int REGION_BYTES = 16 * 1024 * 1024;

  /** One round can read any amount, so only this much may wait for its requests to run. */
  private static final int HELD_BYTES = REGION_BYTES / 2;

  private final class Buffer extends UnpooledUnsafeDirectByteBuf {
    final int number;
    final long address;

    Buffer(int number, long address) {
      super(UnpooledByteBufAllocator.DEFAULT, Memory.view(address, bufferBytes), bufferBytes);
      this.number = number;
      this.address = address;
    }

    boolean mayBeHeld() {
      return (long) number * bufferBytes < HELD_BYTES;
    }

    @Override
    protected void deallocate() {
      putBack(number);
    }

    ByteBuf renew() {
      resetRefCnt();
      return clear();
    }
  }

  private final int bufferBytes;
  private final List<Buffer> buffers = new ArrayList<>();

  // The numbers of the free buffers that have memory, and of those that have only addresses.
  private final BitSet warm = new BitSet();
  private final BitSet cold = new BitSet();

  private int maxWarm;

  ReceiveBuffers(int bufferBytes) {
    this.bufferBytes = bufferBytes;
    maxWarm = REGION_BYTES / bufferBytes;
  }

  /** Whether bytes that were read may stay where they lie until their requests have run. */
  static boolean mayBeHeld(ByteBuf bytes) {
    ByteBuf whole = bytes.unwrap() == null ? bytes : bytes.unwrap();
    return !(whole instanceof Buffer buffer) || buffer.mayBeHeld();
  }

  @Override
  public synchronized ByteBuf allocate() {
    BitSet free = warm.isEmpty() ? cold : warm;
    if (free.isEmpty()) {
      addRegion();
    }
    int first = free.nextSetBit(0);
    free.clear(first);
    return buffers.get(first).renew();
  }

  @Override
  public void lastBytesRead(int attempted, int actual) {}

  /** For a loop that has stopped. */
  synchronized void keepNoneFree() {
    maxWarm = 0;
    coolSurplus();
  }

  private void addRegion() {
    long region = Libc.map(REGION_BYTES);
    for (long offset = 0; offset < REGION_BYTES; offset += bufferBytes) {
      cold.set(buffers.size());
      buffers.add(new Buffer(buffers.size(), region + offset));
    }
  }

  private synchronized void putBack(int number) {
    warm.set(number);
    coolSurplus();
  }

  private void coolSurplus() {
    while (warm.cardinality() > maxWarm) {
      int last = warm.length() - 1;
      Libc.discard(buffers.get(last).address, bufferBytes);
      warm.clear(last);
      cold.set(last);
    }
  }
}
