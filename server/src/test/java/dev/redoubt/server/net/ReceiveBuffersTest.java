package dev.redoubt.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Memory;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ReceiveBuffersTest {
  private static final long SEED = 1;
  private static final int BUFFER_BYTES = 1024 * 1024;

  private final ReceiveBuffers buffers = new ReceiveBuffers(BUFFER_BYTES);

  @Test
  void theFirstFreeBufferComesNext() {
    ByteBuf first = buffers.allocate();
    ByteBuf second = buffers.allocate();
    long start = first.memoryAddress();
    assertThat(second.memoryAddress()).isEqualTo(start + BUFFER_BYTES);

    first.release();
    second.release();
    assertThat(buffers.allocate().memoryAddress()).isEqualTo(start);
  }

  @Test
  void onlyEightMegabytesMayBeHeld() {
    List<ByteBuf> all = Stream.generate(buffers::allocate).limit(40).toList();
    assertThat(all).filteredOn(ReceiveBuffers::mayBeHeld).hasSize(8);
    assertThat(all).filteredOn(buffer -> ReceiveBuffers.mayBeHeld(buffer.slice(1, 1))).hasSize(8);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aStoppedLoopGivesItsMemoryBack() {
    ByteBuf early = buffers.allocate().writeLong(-1);
    ByteBuf late = buffers.allocate().writeLong(-1);
    List<Long> addresses = List.of(early.memoryAddress(), late.memoryAddress());

    early.release();
    buffers.keepNoneFree();
    late.release();
    assertThat(addresses).map(Memory::getLong).containsOnly(0L);
  }

  @Test
  void aCopiedReadKeepsNoBuffer() {
    var channel = new EmbeddedChannel(new CopiedReads());
    ByteBuf received = buffers.allocate().writeLong(7);

    channel.writeInbound(received);
    ByteBuf copy = channel.readInbound();
    assertThat(received.refCnt()).isZero();
    assertThat(copy.readLong()).isEqualTo(7);
    copy.release();
  }

  @Test
  void aBufferInUseIsNeitherHandedOutNorDiscarded() {
    record Marked(ByteBuf buffer, long mark) {}
    Random random = new Random(SEED);
    List<Marked> inUse = new ArrayList<>();
    for (int burst = 0; burst < 50; burst++) {
      int wanted = random.nextInt(70);
      while (inUse.size() < wanted) {
        long mark = random.nextLong();
        inUse.add(new Marked(buffers.allocate().writeLong(mark), mark));
      }
      while (inUse.size() > wanted) {
        Marked marked = inUse.remove(random.nextInt(inUse.size()));
        assertThat(marked.buffer.readLong()).as("seed %d", SEED).isEqualTo(marked.mark);
        marked.buffer.release();
      }
    }
  }
}
