package dev.redoubt.it.support;

import java.io.IOException;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Ports that are free, as are their control ports. All lie below the range from which the system
 * numbers outgoing connections, so none is taken while its process restarts.
 */
public final class FreePorts {
  private static final int COUNT = 3_000;

  /** Each of up to three JVMs that run tests has a range of its own. */
  private static final int FIRST = 10_000 + COUNT * (Integer.getInteger("test.fork", 0) % 3);

  static final int CONTROL_PORT_OFFSET = 10_000;

  // A random start keeps builds that run side by side apart.
  private static int cursor = ThreadLocalRandom.current().nextInt(COUNT);

  private FreePorts() {}

  public static int next() {
    return nextRun(1);
  }

  /** The first of {@code length} consecutive ports. */
  public static synchronized int nextRun(int length) {
    for (int tried = 0; tried < COUNT; tried += length) {
      if (cursor + length > COUNT) {
        cursor = 0;
      }
      int first = FIRST + cursor;
      cursor += length;
      if (IntStream.range(first, first + length)
          .allMatch(port -> isFree(port) && isFree(port + CONTROL_PORT_OFFSET))) {
        return first;
      }
    }
    throw new IllegalStateException("no free port");
  }

  public static boolean isFree(int port) {
    try (var _ = new ServerSocket(port)) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
