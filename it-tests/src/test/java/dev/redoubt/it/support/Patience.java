package dev.redoubt.it.support;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long tests wait: long enough for a loaded machine, since only a failure takes that long. */
public final class Patience {
  public static final Duration TIMEOUT = Duration.ofSeconds(Long.getLong("patience.seconds", 90));

  /** For a timeout of the product that must not elapse, however slow the machine. */
  public static final String NEVER_MILLIS = "600000";

  private Patience() {}

  /** Awaits a condition that may throw until it holds, as a refused connection does. */
  public static ConditionFactory eventually(String what) {
    return Awaitility.await(what)
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .pollInSameThread()
        .ignoreExceptions();
  }
}
