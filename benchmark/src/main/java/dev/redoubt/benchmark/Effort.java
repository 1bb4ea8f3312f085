package dev.redoubt.benchmark;

import java.time.Duration;

/**
 * How much a turn does.
 *
 * @param warmUp the longest that a row runs before it is measured
 * @param cap the most keys, members or connections of any one kind
 */
public record Effort(Duration warmUp, Duration measure, long cap) {
  /** A new group has several JVMs to warm up, on few cores. */
  private static final int GROUP_WARM_UPS = 2;

  /** Percentiles need more samples than a rate, and a cold start lasts for seconds. */
  private static final int LONG_MEASURES = 3;

  Duration groupWarmUp() {
    return warmUp.multipliedBy(GROUP_WARM_UPS);
  }

  Duration longMeasure() {
    return measure.multipliedBy(LONG_MEASURES);
  }
}
