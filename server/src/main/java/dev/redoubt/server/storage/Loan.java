package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;

/** A string's bytes, which stay as they are until given back, whatever becomes of their key. */
public final class Loan {
  final long block;
  private final Loans lender;
  private final Slice bytes = new Slice();

  Loan(Loans lender, long block, Slice bytes) {
    this.lender = lender;
    this.block = block;
    this.bytes.set(bytes);
  }

  /** Any thread may read them. */
  public Slice bytes() {
    return bytes;
  }

  /** Exactly once, from any thread. */
  public void giveBack() {
    lender.noteReturn(this);
  }
}
