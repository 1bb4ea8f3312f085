package dev.redoubt.server.engine;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.function.Consumer;

/** A client's socket, as the engine needs it. Calls return at once and take effect in order. */
public interface Connection {
  Channel channel();

  /** Takes over the buffer. */
  void send(ByteBuf replies);

  /** What was given to {@link #send} and the peer has not yet taken, roughly. */
  long unsentBytes();

  /** The memory that those bytes take outside the heap, to the last small reply. */
  default long bufferedBytes() {
    return unsentBytes();
  }

  /** How many buffers they lie in. */
  default int bufferCount() {
    return 0;
  }

  /** Asks for the client's unread requests to be looked at again. */
  void wake();

  /** Closes once everything that was sent has left. */
  void finish();

  /** Closes now, dropping what has not left. */
  void abort();

  /** Writes what was sent, moves the socket to another loop and gives it to {@code heir} there. */
  void handOver(EventLoop to, Consumer<Channel> heir);

  /** A command of a {@link Client.Kind#PRIMARY primary} has failed, and no script has caught it. */
  default void refused(String error) {}
}
