package dev.redoubt.it.simulation;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Time, and a network that keeps each route's order but may be cut in either direction. */
final class World {
  private static final int SLOW_ONE_IN = 400;

  private record Event(long at, long sequence, Runnable action) {}

  private record Route(Machine from, Machine to) {}

  final Random random;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::sequence));
  private final Set<Route> cuts = new HashSet<>();
  private final Map<Route, Long> lastArrival = new HashMap<>();
  private final Runnable invariants;
  private long nowNanos;
  private long sequence;
  private boolean congested;

  World(long seed, Runnable invariants) {
    this.random = new Random(seed);
    this.invariants = invariants;
  }

  long nowNanos() {
    return nowNanos;
  }

  void after(long millis, Runnable action) {
    events.add(new Event(nowNanos + MILLISECONDS.toNanos(millis), sequence++, action));
  }

  /** Returns false if the route is cut, and the message lost. */
  boolean send(Machine from, Machine to, Runnable message) {
    var route = new Route(from, to);
    if (cuts.contains(route)) {
      return false;
    }
    int longestMicros = congested && random.nextInt(SLOW_ONE_IN) == 0 ? 600_000 : 3_000;
    long arrival = nowNanos + MICROSECONDS.toNanos(random.nextInt(50, longestMicros));
    events.add(
        new Event(lastArrival.merge(route, arrival, Math::max), sequence++, to.inThisRun(message)));
    return true;
  }

  void cut(Machine from, Machine to) {
    cuts.add(new Route(from, to));
  }

  /** Holds up a message now and then for longer than any of the protocol's timers. */
  void congest() {
    congested = true;
  }

  void mendNetwork() {
    cuts.clear();
    congested = false;
  }

  void runFor(long millis) {
    runUntil(() -> false, millis);
  }

  /** Returns whether the condition came to hold within the time. */
  boolean runUntil(BooleanSupplier condition, long limitMillis) {
    long end = nowNanos + MILLISECONDS.toNanos(limitMillis);
    while (!condition.getAsBoolean()) {
      if (events.element().at() > end) {
        nowNanos = end;
        return false;
      }
      Event event = events.remove();
      nowNanos = event.at();
      event.action().run();
      invariants.run();
    }
    return true;
  }
}
