package dev.redoubt.server.storage.memory;

/**
 * Judges the size of a whole by its first few parts, each of which stands for some share of it. It
 * is exact once it has seen them all.
 */
public final class Estimate {
  private long wanted;
  private long seenAmount;
  private long seenShare;

  public Estimate(long samples) {
    wanted = samples;
  }

  public boolean wantsMore() {
    return wanted > 0;
  }

  public void add(long amount, long share) {
    wanted--;
    seenAmount += amount;
    seenShare += share;
  }

  /** {@code whole} is the sum of the shares of all parts, seen or not. */
  public long amountOf(long whole) {
    return seenShare == 0 ? 0 : Math.round(seenAmount * ((double) whole / seenShare));
  }
}
