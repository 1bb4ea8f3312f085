package dev.redoubt.server.replication;

import dev.redoubt.server.engine.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.function.Consumer;

/** Lets a link stand among the clients, to be listed and killed. It takes no replies. */
record LinkConnection(Channel channel, Runnable onClose, Consumer<String> onRefusal)
    implements Connection {
  @Override
  public void refused(String error) {
    onRefusal.accept(error);
  }

  @Override
  public void send(ByteBuf replies) {
    replies.release();
  }

  @Override
  public long unsentBytes() {
    return 0;
  }

  @Override
  public void wake() {}

  @Override
  public void finish() {
    onClose.run();
  }

  @Override
  public void abort() {
    onClose.run();
  }

  @Override
  public void handOver(EventLoop to, Consumer<Channel> heir) {
    onClose.run();
  }
}
