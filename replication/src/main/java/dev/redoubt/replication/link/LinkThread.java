package dev.redoubt.replication.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs all of a node's links, so that acknowledgements flow however busy its engine is. */
public final class LinkThread implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LinkThread.class);

  private final EventLoopGroup group;
  private final EventLoop loop;
  private final Class<? extends Channel> channelType;

  /** The transport must be that of the node's clients, since a replica arrives as one. */
  public LinkThread(IoHandlerFactory transport, Class<? extends Channel> channelType) {
    this.group = new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("links"), transport);
    this.loop = group.next();
    this.channelType = channelType;
  }

  EventLoop loop() {
    return loop;
  }

  Bootstrap bootstrap() {
    return new Bootstrap().group(loop).channel(channelType).option(ChannelOption.TCP_NODELAY, true);
  }

  void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      log.debug("A link was used after the node stopped", e);
    }
  }

  /** Even with no delay, the sockets are served first. */
  @SuppressWarnings("FutureReturnValueIgnored") // Tasks check for themselves if they are still due.
  void after(long millis, Runnable task) {
    loop.schedule(task, millis, MILLISECONDS);
  }

  /** Ticks that a pause swallows are not made up for, so counting them measures time awake. */
  Future<?> everySecond(Runnable task) {
    return loop.scheduleWithFixedDelay(task, 1, 1, SECONDS);
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }
}
