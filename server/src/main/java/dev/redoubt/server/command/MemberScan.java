package dev.redoubt.server.command;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;

/** Writes the reply to one step of a scan within a key, whose options follow key and cursor. */
public final class MemberScan {
  private final Reply reply;
  private final ScanOptions options;
  private final long mark;
  private long elements;

  /** The options are not even checked if the collection is empty. */
  public MemberScan(Call call, long size) {
    reply = call.reply();
    options = ScanOptions.parse(call, size == 0 ? call.count() : 3);
    mark = reply.mark();
  }

  public long count() {
    return options.count();
  }

  /** Says whether the name is wanted, and so was written. */
  public boolean offer(Slice name) {
    boolean wanted = options.matches(name);
    if (wanted) {
      write(name);
    }
    return wanted;
  }

  /** As {@link #offer(Slice)}, but says whether the caller must now {@link #write} the value. */
  public boolean offerPair(Slice name) {
    return offer(name) && !options.noValues();
  }

  public void offer(Slice name, Slice value) {
    if (offerPair(name)) {
      write(value);
    }
  }

  public void finish(long nextCursor) {
    ScanOptions.finish(reply, mark, elements, nextCursor);
  }

  public void write(Slice element) {
    reply.bulk(element);
    elements++;
  }
}
