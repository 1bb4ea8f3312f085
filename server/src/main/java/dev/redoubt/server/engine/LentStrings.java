package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.StringValue;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The parts of a reply that are missing from its buffer, in their order. */
final class LentStrings {
  /** Each takes some of the Java heap, and one request can name a key any number of times. */
  private static final int MAX_STRINGS = 4096;

  private final Reply reply;
  private final Keyspace keyspace;
  private final Deque<LentString> strings = new ArrayDeque<>();
  private long bytes;

  LentStrings(Reply reply, Keyspace keyspace) {
    this.reply = reply;
    this.keyspace = keyspace;
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  boolean isFull() {
    return strings.size() == MAX_STRINGS;
  }

  /** The size of the whole reply. */
  long replyBytes() {
    return reply.mark() + bytes;
  }

  /** Adds a string to the reply. */
  void add(StringValue string, int offset, int length, Footprint footprint) {
    // The buffer may refuse to grow, so the loan comes second.
    long mark = reply.hollowBulk(length);
    strings.add(new LentString(string.lend(offset, length), mark, footprint));
    bytes += length;
  }

  /** Takes the first out, for the caller to send. */
  @Nullable LentString poll() {
    LentString first = strings.poll();
    bytes -= first == null ? 0 : first.length();
    return first;
  }

  /** As {@link Reply#discardFrom}, and ends the loans in that part. */
  void discardReplyFrom(long mark) {
    reply.discardFrom(mark);
    while (!isEmpty() && strings.getLast().mark > mark) {
      LentString last = strings.removeLast();
      bytes -= last.length();
      last.drop();
      // At once, or each later write would leave behind a copy that no limit counts.
      keyspace.settleLoans();
    }
  }
}
