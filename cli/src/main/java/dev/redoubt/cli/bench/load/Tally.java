package dev.redoubt.cli.bench.load;

import org.HdrHistogram.Histogram;

/** What came back in one run. A reply with an error is in neither the rate nor the latencies. */
public final class Tally {
  private static final int SIGNIFICANT_DIGITS = 3;

  /** The histogram can grow past this, but that takes time out of the run. */
  private static final long USUAL_MAX_NANOS = 10_000_000_000L;

  private final Histogram latencyNanos = new Histogram(USUAL_MAX_NANOS, SIGNIFICANT_DIGITS);
  private long startNanos = System.nanoTime();
  private long endNanos = startNanos;
  private long templates;
  private long errors;
  private long misses;
  private long messages;
  private String firstError = "";

  Tally() {
    latencyNanos.setAutoResize(true);
  }

  void countReplies(ReplySkipper read, long dueNanos, long nowNanos) {
    if (read.successes > 0) {
      latencyNanos.recordValueWithCount(nowNanos - dueNanos, read.successes);
    }
    if (read.errors > 0 && errors == 0) {
      firstError = read.firstError();
    }
    errors += read.errors;
    misses += read.misses;
    endNanos = nowNanos;
  }

  void countSent(int count) {
    templates += count;
  }

  void countMessages(int count) {
    messages += count;
  }

  /** The run's work was not done until then. */
  void extendTo(long nowNanos) {
    endNanos = nowNanos;
  }

  /** Takes in a run that went on at the same time. */
  public void add(Tally other) {
    latencyNanos.add(other.latencyNanos);
    startNanos = Math.min(startNanos, other.startNanos);
    endNanos = Math.max(endNanos, other.endNanos);
    firstError = errors > 0 ? firstError : other.firstError;
    templates += other.templates;
    errors += other.errors;
    misses += other.misses;
    messages += other.messages;
  }

  long startNanos() {
    return startNanos;
  }

  /** How many were sent. */
  public long templates() {
    return templates;
  }

  public long successes() {
    return latencyNanos.getTotalCount();
  }

  public long errors() {
    return errors;
  }

  /** Successes that were nil or an empty aggregate. */
  public long misses() {
    return misses;
  }

  /** What the server sent unasked: messages to subscribers, and invalidations. */
  public long messages() {
    return messages;
  }

  /** Empty if there was none. */
  public String firstError() {
    return firstError;
  }

  /** From the start to the last reply, or to the last message that was awaited. */
  public double seconds() {
    return (endNanos - startNanos) / 1e9;
  }

  public double perSecond() {
    return successes() == 0 ? 0 : successes() / seconds();
  }

  public double meanMillis() {
    return latencyNanos.getMean() / 1e6;
  }

  /** The latency at a percentile: 0 for the least, 100 for the greatest. */
  public double millisAt(double percentile) {
    return latencyNanos.getValueAtPercentile(percentile) / 1e6;
  }
}
