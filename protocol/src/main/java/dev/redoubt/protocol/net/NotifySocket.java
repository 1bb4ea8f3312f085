package dev.redoubt.protocol.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollDomainDatagramChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** The datagram socket at which systemd hears how a service is doing. */
public final class NotifySocket {
  private static final long TIMEOUT_SECONDS = 5;

  private NotifySocket() {}

  /** {@code address} is a path, or {@code @} and a name in Linux's abstract namespace. */
  public static void send(String address, String message) throws IOException {
    EventLoopGroup loop = Transport.loops("notify", 1);
    try {
      ChannelFuture connected =
          new Bootstrap()
              .group(loop)
              .channel(EpollDomainDatagramChannel.class)
              .handler(new ChannelInboundHandlerAdapter())
              .connect(new DomainSocketAddress(address.replaceFirst("^@", "\0")));
      await(connected);
      await(connected.channel().writeAndFlush(Unpooled.copiedBuffer(message, UTF_8)));
    } finally {
      var _ = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }
  }

  private static void await(ChannelFuture step) throws IOException {
    if (!step.awaitUninterruptibly(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
      throw new IOException("it is not being read");
    }
    if (!step.isSuccess()) {
      throw new IOException(step.cause());
    }
  }
}
