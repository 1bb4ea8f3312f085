package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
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

  private static boolean isFree(int port) {
    return canBind(new InetSocketAddress(port));
  }

  /**
   * A port can outlast its process: the kernel takes io_uring down in its own time, and a child
   * that is being started holds all its parent's sockets.
   */
  public static void awaitRelease(Host host, int port) {
    eventually("port " + port + " is released")
        .until(() -> host.isFree(port) && host.isFree(port + CONTROL_PORT_OFFSET));
  }

  /** The probe does not listen, so it is in nobody's way even if a child inherits it. */
  static boolean canBind(InetSocketAddress address) {
    try (var probe = new Socket()) {
      probe.setReuseAddress(true);
      probe.bind(address);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
