package dev.redoubt.replication.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.List;

/** Writes to a link. A write that fails reaches the link's handler as an exception. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Wire {
  /** A sign of life that either end may send while a full sync keeps it from saying more. */
  static final String KEEPALIVE = "\n";

  /** Opens a snapshot of unknown length. A random mark follows, and comes again at the end. */
  static final String EOF_PREFIX = "$EOF:";

  private Wire() {}

  static ByteBuf bytes(String text) {
    return Unpooled.wrappedBuffer(text.getBytes(UTF_8));
  }

  static String command(List<String> words) {
    StringBuilder text = new StringBuilder().append('*').append(words.size()).append("\r\n");
    for (String word : words) {
      text.append('$').append(ByteBufUtil.utf8Bytes(word)).append("\r\n");
      text.append(word).append("\r\n");
    }
    return text.toString();
  }

  /** The bytes leave at the next flush. */
  static void queue(Channel channel, ByteBuf bytes) {
    channel.write(bytes, channel.voidPromise());
  }

  static void send(Channel channel, String text) {
    channel.writeAndFlush(ByteBufUtil.writeUtf8(channel.alloc(), text), channel.voidPromise());
  }

  static void close(Channel channel) {
    channel.close();
  }
}
