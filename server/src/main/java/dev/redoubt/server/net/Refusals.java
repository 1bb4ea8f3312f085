package dev.redoubt.server.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.redoubt.protocol.net.WaitingRoom;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;

/**
 * Tells connections why they are turned away. Over TLS that waits for a handshake which may never
 * come, and they are no clients that {@code maxclients} would count, so few may wait.
 */
final class Refusals {
  static final int PLACES = 32;

  private final WaitingRoom untold = new WaitingRoom(PLACES);

  void send(Channel channel, String error) {
    untold.enter(channel);
    channel
        .writeAndFlush(Unpooled.copiedBuffer("-" + error + "\r\n", US_ASCII))
        .addListener(ChannelFutureListener.CLOSE);
  }
}
