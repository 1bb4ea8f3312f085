package dev.redoubt.it.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Time and chance. It runs events in order, and the invariants after each. */
final class World {
  private record Event(long at, long sequence, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return at == other.at ? Long.compare(sequence, other.sequence) : Long.compare(at, other.at);
    }
  }

  private record Note(long millis, Object subject, Object text) {}

  final SplittableRandom random;
  final Network network = new Network(this);
  private final Queue<Event> events = new PriorityQueue<>();
  private final List<Runnable> invariants = new ArrayList<>();
  private final List<Note> story = new ArrayList<>();
  private long nowNanos;
  private long sequence;

  World(long seed) {
    random = new SplittableRandom(seed);
  }

  long nowNanos() {
    return nowNanos;
  }

  long nowMillis() {
    return NANOSECONDS.toMillis(nowNanos);
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  <T> T pick(List<? extends T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void require(Runnable invariant) {
    invariants.add(invariant);
  }

  void at(long nanos, Runnable action) {
    events.add(new Event(nanos, sequence++, action));
  }

  void after(long millis, Runnable action) {
    at(nowNanos + MILLISECONDS.toNanos(millis), action);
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
      for (int i = 0; i < invariants.size(); i++) {
        invariants.get(i).run();
      }
    }
    return true;
  }

  /** Adds a line to the story that a failure is told with. */
  void note(Object subject, Object text) {
    story.add(new Note(nowMillis(), subject, text));
  }

  String story() {
    var text = new StringBuilder();
    story.forEach(n -> text.append("%6d %s %s%n".formatted(n.millis(), n.subject(), n.text())));
    return text.toString();
  }
}
