package dev.redoubt.cli.http;

import dev.redoubt.protocol.net.BindFence;
import dev.redoubt.protocol.net.WaitingRoom;
import dev.redoubt.protocol.tls.ServerTls;
import io.micronaut.http.server.netty.NettyServerCustomizer;
import io.netty.channel.Channel;

/**
 * Gives connections the TLS and the addresses of the client port, and bounds the file descriptors
 * that they take. None is ever let in for good, since an HTTP client simply connects again.
 */
final class Connections implements NettyServerCustomizer {
  private static final int MAX_CONNECTIONS = 256;

  private final WaitingRoom room = new WaitingRoom(MAX_CONNECTIONS);
  private final ServerTls tls;
  private final BindFence fence;

  Connections(ServerTls tls, BindFence fence) {
    this.tls = tls;
    this.fence = fence;
  }

  @Override
  public NettyServerCustomizer specializeForChannel(Channel channel, ChannelRole role) {
    if (role == ChannelRole.LISTENER) {
      channel.pipeline().addFirst(fence);
    } else if (role == ChannelRole.CONNECTION) {
      admit(channel);
    }
    return this;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done if closing fails.
  private void admit(Channel channel) {
    if (tls.isServed()) {
      tls.accept(channel);
    }
    if (fence.excludes(channel)) {
      // Later, since Micronaut has yet to build the pipeline.
      channel.eventLoop().execute(channel::close);
    } else {
      room.enter(channel);
    }
  }
}
