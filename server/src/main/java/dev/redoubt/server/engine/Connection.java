package dev.redoubt.server.engine;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.function.Consumer;

/** A client's socket, as the engine needs it. Calls return at once and take effect in order. */
public interface Connection {
  Channel channel();

  /** Takes over the buffer. */
  void send(ByteBuf replies);

  /** What was given to {@link #send} and the peer has not yet taken, roughly. */
  long unsentBytes();

  /** Asks for the client's unread requests to be looked at again. */
  void wake();

  /** Closes once everything that was sent has left. */
  void finish();

  /** Closes now, dropping what has not left. */
  void abort();

  /**
   * Writes what was sent, takes itself out of the channel's pipeline and gives the channel to
   * {@code heir}, on the channel's loop.
   */
  void handOver(Consumer<Channel> heir);
}
