package dev.redoubt.server.command.admin;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import java.util.IdentityHashMap;
import java.util.function.BiConsumer;

/** Encodes what is said of a thing that never changes only once, in each protocol. */
final class KeptEntries<T> {
  private final BiConsumer<Reply, T> writer;
  private final IdentityHashMap<T, byte[]> inResp2 = new IdentityHashMap<>();
  private final IdentityHashMap<T, byte[]> inResp3 = new IdentityHashMap<>();

  KeptEntries(BiConsumer<Reply, T> writer) {
    this.writer = writer;
  }

  void write(Reply reply, T subject) {
    IdentityHashMap<T, byte[]> kept = reply.isResp3() ? inResp3 : inResp2;
    byte[] entry = kept.get(subject);
    if (entry != null) {
      reply.buffer().append(entry);
      return;
    }
    long start = reply.mark();
    writer.accept(reply, subject);
    Slice written = new Slice().set(reply.buffer().address() + start, (int) (reply.mark() - start));
    kept.put(subject, written.toBytes());
  }
}
