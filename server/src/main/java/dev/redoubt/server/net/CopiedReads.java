package dev.redoubt.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;

/** Passes on a copy of each read, so that a later handler keeps none of {@link ReceiveBuffers}. */
final class CopiedReads extends SimpleChannelInboundHandler<ByteBuf> {
  CopiedReads() {
    super(ByteBuf.class);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    context.fireChannelRead(context.alloc().directBuffer(bytes.readableBytes()).writeBytes(bytes));
  }
}
