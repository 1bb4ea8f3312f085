package dev.redoubt.server.command.admin;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Command;
import java.util.IdentityHashMap;
import java.util.function.BiConsumer;

/** Encodes what is said of each command only once. Some clients ask for all on each connection. */
final class KeptEntries {
  private final BiConsumer<Reply, Command> writer;
  private final IdentityHashMap<Command, byte[]> inResp2 = new IdentityHashMap<>();
  private final IdentityHashMap<Command, byte[]> inResp3 = new IdentityHashMap<>();

  KeptEntries(BiConsumer<Reply, Command> writer) {
    this.writer = writer;
  }

  void write(Reply reply, Command command) {
    IdentityHashMap<Command, byte[]> kept = reply.isResp3() ? inResp3 : inResp2;
    byte[] entry = kept.get(command);
    if (entry != null) {
      reply.buffer().append(entry);
      return;
    }
    long start = reply.mark();
    writer.accept(reply, command);
    Slice written = new Slice().set(reply.buffer().address() + start, (int) (reply.mark() - start));
    kept.put(command, written.toBytes());
  }
}
