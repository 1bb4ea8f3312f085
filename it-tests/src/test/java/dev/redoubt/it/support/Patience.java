package dev.redoubt.it.support;

import java.io.IOException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long tests wait: long enough for a loaded machine, since only a failure takes that long. */
public final class Patience {
  public static final Duration TIMEOUT = Duration.ofSeconds(Long.getLong("patience.seconds", 90));

  /** For a timeout of the product that must not elapse, however slow the machine. */
  public static final Duration NEVER = Duration.ofMinutes(10);

  public static final String NEVER_MILLIS = String.valueOf(NEVER.toMillis());

  public interface Conversation {
    void run() throws IOException;
  }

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

  /**
   * Begins a conversation anew if its connection is closed, as by a primary whose replica is late.
   * A wrong reply fails it at once.
   */
  public static void uninterrupted(Conversation conversation) {
    eventually("a connection lasts")
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              conversation.run();
              return true;
            });
  }
}
