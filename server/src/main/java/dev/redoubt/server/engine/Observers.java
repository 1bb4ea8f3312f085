package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The observers that are in use. */
public final class Observers {
  /** All that have ever been kept, of which a feature has one. */
  private final List<Observer> known = new ArrayList<>();

  /** A bit for each of them. Some come and go with every transaction, so that must be cheap. */
  private long inUse;

  Observers() {}

  /** Adds or removes an observer. Saying the same again does nothing. */
  public void keep(Observer observer, boolean wanted) {
    int place = known.indexOf(observer);
    if (place < 0) {
      place = Objects.checkIndex(known.size(), Long.SIZE);
      known.add(observer);
    }
    inUse = wanted ? inUse | 1L << place : inUse & ~(1L << place);
  }

  void afterCommand(Call call) {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).afterCommand(call);
      call.engine().timing().noteGap();
    }
  }

  void fieldsExpired(Database database, Slice key, List<Slice> fields, boolean keyIsGone) {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).fieldsExpired(database, key, fields, keyIsGone);
    }
  }

  void expired(Database database, Slice key) {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).expired(database, key);
    }
  }

  void evicted(Database database, Slice key) {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).evicted(database, key);
    }
  }

  public void cleared() {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).cleared();
    }
  }

  void beforePosts() {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).beforePosts();
    }
  }

  void missed(Entry entry) {
    for (long rest = inUse; rest != 0; rest &= rest - 1) {
      first(rest).missed(entry);
    }
  }

  private Observer first(long bits) {
    return known.get(Long.numberOfTrailingZeros(bits));
  }
}
