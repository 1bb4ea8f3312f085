package dev.redoubt.server.engine;

import com.google.common.collect.Streams;
import dev.redoubt.bytes.Slice;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Who waits for which key, and which of those keys are ready to be served. */
final class Lines {
  static final class Line {
    final SequencedSet<Waiter> waiters = new LinkedHashSet<>();
    int wakingOnLoss;
  }

  /** The waiters that gave one {@linkplain Wait#teamWord name}, whatever their keys. */
  static final class Team {
    private int members;

    /** The last walk along a line in which one of them found nothing. */
    private long fruitlessWalk;
  }

  private final KeyMap<Line> lines = new KeyMap<>(Line::new);
  private final KeyMap<Team> teams = new KeyMap<>(Team::new);
  private final SequencedSet<KeyMap.Item<Line>> ready = new LinkedHashSet<>();
  private long walks;

  int size() {
    return lines.size();
  }

  long countWakingOnLoss() {
    return Streams.stream(lines.items()).filter(key -> key.value().wakingOnLoss > 0).count();
  }

  void add(Waiter waiter) {
    Wait wait = waiter.wait;
    for (int i = wait.firstKey(); i < wait.endKey(); i++) {
      var key = lines.findOrAdd(waiter.client.database().number(), waiter.args.get(i));
      if (key.value().waiters.add(waiter)) {
        key.value().wakingOnLoss += wait.wakesOnLoss() ? 1 : 0;
        waiter.keys.add(key);
      }
    }
    if (wait.teamWord() != Wait.NO_TEAM) {
      waiter.team = teams.findOrAdd(0, waiter.args.get(wait.teamWord()));
      waiter.team.value().members++;
    }
  }

  void remove(Waiter waiter) {
    for (var key : waiter.keys) {
      key.value().waiters.remove(waiter);
      key.value().wakingOnLoss -= waiter.wait.wakesOnLoss() ? 1 : 0;
      if (key.value().waiters.isEmpty()) {
        ready.remove(key);
        lines.remove(key);
      }
    }
    if (waiter.team != null && --waiter.team.value().members == 0) {
      teams.remove(waiter.team);
    }
  }

  void markReady(int database, Slice name) {
    var key = lines.find(database, name);
    if (key != null) {
      ready.add(key);
    }
  }

  void markReady(Waiter waiter) {
    ready.addAll(waiter.keys);
  }

  void markAllReady() {
    lines.items().forEach(ready::add);
  }

  boolean hasReady() {
    return !ready.isEmpty();
  }

  /** Takes the key that has been ready for longest, for a walk along its line. */
  KeyMap.Item<Line> beginWalk() {
    walks++;
    return ready.removeFirst();
  }

  void noteFruitless(Waiter waiter) {
    if (waiter.team != null) {
      waiter.team.value().fruitlessWalk = walks;
    }
  }

  /** Whether a waiter on the key that is being walked is sure to find nothing, in any key. */
  boolean isHopeless(Waiter waiter, KeyMap.Item<Line> walked) {
    return waiter.team != null
        && waiter.team.value().fruitlessWalk == walks
        && (waiter.keys.size() == 1 || !hasOtherReady(waiter, walked));
  }

  private boolean hasOtherReady(Waiter waiter, KeyMap.Item<Line> walked) {
    for (var key : waiter.keys) {
      if (!key.equals(walked) && ready.contains(key)) {
        return true;
      }
    }
    return false;
  }
}
