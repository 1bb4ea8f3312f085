package dev.redoubt.server.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redoubt.protocol.control.Outlet;
import dev.redoubt.protocol.control.wire.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** The streams to the sentinels that watch this node. Any thread may use it. */
final class Watchers {
  private static final long CHECK_PERIOD_MILLIS = 100;
  private static final long OVERDUE_MILLIS = 150;

  private final List<Outlet<NodeStatus>> outlets = new ArrayList<>();
  private @Nullable NodeStatus latest;
  private long reportedAtNanos;

  synchronized void add(Outlet<NodeStatus> outlet) {
    outlets.add(outlet);
  }

  synchronized void remove(Outlet<NodeStatus> outlet) {
    outlets.remove(outlet);
  }

  synchronized void report(NodeStatus status) {
    latest = status;
    reportedAtNanos = System.nanoTime();
    send(status);
  }

  /** Heartbeats come from the link thread. While that is late, the node is busy and not dead. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the loop.
  void coverForDelaysOn(ScheduledExecutorService loop) {
    loop.scheduleWithFixedDelay(this::repeatIfOverdue, 0, CHECK_PERIOD_MILLIS, MILLISECONDS);
  }

  private synchronized void repeatIfOverdue() {
    long ageMillis = NANOSECONDS.toMillis(System.nanoTime() - reportedAtNanos);
    if (latest != null && ageMillis > OVERDUE_MILLIS) {
      send(latest.toBuilder().setStalledMillis(latest.getStalledMillis() + ageMillis).build());
    }
  }

  private void send(NodeStatus status) {
    for (Outlet<NodeStatus> outlet : outlets) {
      outlet.send(status);
    }
  }
}
