package dev.redoubt.replication.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.replication.group.Probe;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class FramesTest {
  @Test
  void writesAndProbesComeOutInOrderHoweverTheStreamIsCut() {
    for (int seed = 0; seed < 50; seed++) {
      var random = new Random(seed);
      List<Object> sent = new ArrayList<>();
      ByteBuf stream = Unpooled.buffer();
      for (int frame = 0; frame < 30; frame++) {
        addFrame(stream, sent, random);
      }
      List<Object> received = new ArrayList<>();
      var frames = new Frames(writes -> addBytes(writes, received), received::add);
      while (stream.isReadable()) {
        frames.read(stream.readSlice(Math.min(stream.readableBytes(), random.nextInt(1, 40))));
      }
      assertThat(received).as("seed %d", seed).isEqualTo(sent);
    }
  }

  @Test
  void anUnframedStreamEndsTheLink() {
    var frames = new Frames(_ -> {}, _ -> {});
    assertThatThrownBy(() -> frames.read(Wire.bytes("*1\r\n"))).isInstanceOf(LinkException.class);
  }

  private static void addFrame(ByteBuf stream, List<Object> sent, Random random) {
    if (random.nextBoolean()) {
      var probe = new Probe(random.nextLong(), random.nextInt(1_000));
      sent.add(probe);
      move(Frames.encode(probe, ByteBufAllocator.DEFAULT), stream);
    } else {
      var bytes = new byte[random.nextInt(1, 60)];
      random.nextBytes(bytes);
      ByteBuf writes = Unpooled.wrappedBuffer(bytes);
      addBytes(writes, sent);
      move(Frames.headerOf(writes, ByteBufAllocator.DEFAULT), stream);
      move(writes, stream);
    }
  }

  private static void addBytes(ByteBuf bytes, List<Object> list) {
    bytes.forEachByte(list::add);
  }

  private static void move(ByteBuf from, ByteBuf to) {
    to.writeBytes(from);
    from.release();
  }
}
