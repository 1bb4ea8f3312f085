package dev.redoubt.protocol.net;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Predicate;

/**
 * Bounds the number of connections that anyone may open. When it is full the oldest goes: those who
 * mean well are done at once, and so cannot be kept out by those who stay. Any thread may use it.
 */
public final class WaitingRoom {
  private final SequencedSet<Channel> waiting = new LinkedHashSet<>();
  private final int places;

  public WaitingRoom(int places) {
    this.places = places;
  }

  /** The connection keeps its place until it is closed or {@linkplain #letIn let in}. */
  public void enter(Channel channel) {
    synchronized (this) {
      waiting.add(channel);
      if (waiting.size() > places) {
        drop(waiting.getFirst());
      }
    }
    channel.closeFuture().addListener(_ -> leave(channel));
  }

  public synchronized void letIn(Predicate<Channel> isKnown) {
    waiting.removeIf(isKnown);
  }

  /** Closes a connection if it still waits, past handlers that would wait for the peer to agree. */
  public void drop(Channel channel) {
    if (leave(channel)) {
      channel.eventLoop().execute(() -> channel.unsafe().close(channel.voidPromise()));
    }
  }

  private synchronized boolean leave(Channel channel) {
    return waiting.remove(channel);
  }
}
