package dev.redoubt.server.engine;

import static java.util.Objects.requireNonNull;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Database;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Who waits for which key, and which of those keys are ready to be served. */
final class Lines {
  static final class Line {
    final SequencedSet<Waiter> waiters = new LinkedHashSet<>();
    int wakingOnLoss;
  }

  /** The lines of one database. */
  private static final class Hall {
    final Database database;
    final KeyMap<Line> lines = new KeyMap<>(Line::new);

    /** How many of the lines have a waiter that wakes on the loss of its key. */
    int wakingOnLoss;

    /** The database's, when it was last looked at. */
    long generation;

    Hall(Database database) {
      this.database = database;
    }
  }

  /** The waiters that gave one {@linkplain Wait#teamWord name}, whatever their keys. */
  static final class Team {
    private int members;

    /** The last walk along a line in which one of them found nothing. */
    private long fruitlessWalk;
  }

  private final IntObjectMap<Hall> halls = new IntObjectHashMap<>();
  private final KeyMap<Team> teams = new KeyMap<>(Team::new);
  private final SequencedSet<KeyMap.Item<Line>> ready = new LinkedHashSet<>();
  private long walks;
  private int size;

  int size() {
    return size;
  }

  long countWakingOnLoss() {
    long count = 0;
    for (Hall hall : halls.values()) {
      count += hall.wakingOnLoss;
    }
    return count;
  }

  void add(Waiter waiter) {
    Wait wait = waiter.wait;
    Database database = waiter.client.database();
    Hall hall = hallOf(database);
    for (int i = wait.firstKey(); i < wait.endKey(); i++) {
      var key = hall.lines.findOrAdd(database.number(), waiter.args.get(i));
      Line line = key.value();
      size += line.waiters.isEmpty() ? 1 : 0;
      if (line.waiters.add(waiter)) {
        waiter.keys.add(key);
        if (wait.wakesOnLoss() && line.wakingOnLoss++ == 0) {
          hall.wakingOnLoss++;
        }
      }
    }
    if (wait.teamWord() != Wait.NO_TEAM) {
      waiter.team = teams.findOrAdd(0, waiter.args.get(wait.teamWord()));
      waiter.team.value().members++;
    }
  }

  private Hall hallOf(Database database) {
    if (!halls.containsKey(database.number())) {
      halls.put(database.number(), new Hall(database));
    }
    return requireNonNull(halls.get(database.number()));
  }

  void remove(Waiter waiter) {
    for (var key : waiter.keys) {
      Hall hall = requireNonNull(halls.get(key.space()));
      Line line = key.value();
      line.waiters.remove(waiter);
      if (waiter.wait.wakesOnLoss() && --line.wakingOnLoss == 0) {
        hall.wakingOnLoss--;
      }
      if (line.waiters.isEmpty()) {
        ready.remove(key);
        hall.lines.remove(key);
        size--;
      }
    }
    if (waiter.team != null && --waiter.team.value().members == 0) {
      teams.remove(waiter.team);
    }
  }

  void markReady(int database, Slice name) {
    Hall hall = halls.get(database);
    var key = hall == null ? null : hall.lines.find(database, name);
    if (key != null) {
      ready.add(key);
    }
  }

  void markReady(Waiter waiter) {
    ready.addAll(waiter.keys);
  }

  /** After databases were flushed or swapped. An empty one has nothing to give but its loss. */
  void markReplacedReady() {
    for (Hall hall : halls.values()) {
      Database database = hall.database;
      if (hall.generation != database.generation()
          && (database.size() > 0 || hall.wakingOnLoss > 0)) {
        hall.lines.items().forEach(ready::add);
      }
      hall.generation = database.generation();
    }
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
