package dev.redoubt.replication.link;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redoubt.protocol.net.Transport;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs all of a node's links, so that acknowledgements flow however busy its engine is. */
public final class LinkThread implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LinkThread.class);

  private final EventLoopGroup group = Transport.loops("links", 1);
  private final EventLoop loop = group.next();

  public EventLoop loop() {
    return loop;
  }

  Bootstrap bootstrap() {
    return new Bootstrap()
        .group(loop)
        .channel(Transport.socketChannel())
        .option(ChannelOption.TCP_NODELAY, true);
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
  public void after(long millis, Runnable task) {
    loop.schedule(task, millis, MILLISECONDS);
  }

  /** Ticks that a pause swallows are not made up for, so counting them measures time awake. */
  Future<?> everySecond(Runnable task) {
    return loop.scheduleWithFixedDelay(task, 1, 1, SECONDS);
  }

  /** Repeats a task that never blocks, until the thread is closed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void every(long millis, Runnable task) {
    loop.scheduleWithFixedDelay(task, 0, millis, MILLISECONDS);
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
  }
}
