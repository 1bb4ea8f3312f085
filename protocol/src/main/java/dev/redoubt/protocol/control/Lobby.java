package dev.redoubt.protocol.control;

import dev.redoubt.protocol.net.WaitingRoom;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A listener's handler, which bounds the descriptors and the heap that strangers can take. It holds
 * each connection until a call on it is allowed. It belongs to the ports' thread.
 */
@Sharable
final class Lobby extends ChannelInboundHandlerAdapter {
  static final int PLACES = 64;

  /** Enough for a handshake with a long chain of certificates. */
  static final int MAX_INPUT_BYTES = 32 * 1024;

  private final WaitingRoom waiting = new WaitingRoom(PLACES);

  @Override
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    Channel channel = (Channel) accepted;
    waiting.enter(channel);
    channel.pipeline().addFirst(new InputLimit());
    context.fireChannelRead(channel);
  }

  void letIn(@Nullable SocketAddress caller) {
    waiting.letIn(channel -> Objects.equals(channel.remoteAddress(), caller));
  }

  /** Refusals that are never read would pile up. */
  private final class InputLimit extends ChannelInboundHandlerAdapter {
    private long bytes;

    @Override
    public void channelRead(ChannelHandlerContext context, Object input) {
      bytes += ((ByteBuf) input).readableBytes();
      context.fireChannelRead(input);
      if (bytes > MAX_INPUT_BYTES) {
        waiting.drop(context.channel());
      }
    }
  }
}
