package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Flag;

/** The commands that a client has queued since {@code MULTI}. */
public final class Transaction {
  private final RequestQueue queue;
  private final int openingBytes;
  private int size;
  private boolean failed;
  boolean writes;
  boolean mayWrite;
  boolean needsData;
  boolean needsFreshData;
  boolean grows;

  Transaction(Args multi, RequestQueue queue) {
    openingBytes = multi.encoded().length();
    this.queue = queue;
  }

  public int size() {
    return size;
  }

  /** Whether a command was refused instead of being queued. */
  public boolean hasFailed() {
    return failed;
  }

  /** How much of the client's input it stands for. */
  public long bytes() {
    return openingBytes + queue.unreadBytes();
  }

  /** Runs the commands inside {@code call}, each adding its reply. */
  public void run(Call call) {
    while (queue.next()) {
      call.nesting().run(queue.args);
    }
    // It runs to its end even if its client goes, and may have subscribed it to something since.
    if (call.client().isClosed()) {
      call.client().detachAll();
    }
  }

  public void release() {
    queue.release();
  }

  void add(Command command, Args args) {
    if (!failed) {
      queue.add(args);
      size++;
      writes |= command.writes;
      needsData |= !command.has(Flag.LOADING);
      needsFreshData |= !command.has(Flag.STALE);
      mayWrite |= command.mayWrite(args);
      grows |= command.grows(args);
    }
  }

  void fail() {
    failed = true;
  }
}
