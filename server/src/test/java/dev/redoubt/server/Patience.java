package dev.redoubt.server;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** How long tests wait: long enough for a loaded machine, since only a failure takes that long. */
public final class Patience {
  public static final Duration TIMEOUT = Duration.ofSeconds(60);

  private Patience() {}

  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .pollInSameThread();
  }

  public static void eventually(ThrowingRunnable assertion) {
    await().untilAsserted(assertion);
  }
}
