package dev.redoubt.server.command.sortedset;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.SetValue;
import dev.redoubt.server.storage.SortedSetValue;
import dev.redoubt.server.storage.ValueType;
import java.util.function.ObjDoubleConsumer;

/** An input of a union, intersection or difference: a sorted set, or a set whose scores are 1. */
sealed interface ScoredInput {
  interface Visitor {
    /** Says whether to go on. */
    boolean visit(Slice member, double score);
  }

  static ScoredInput of(Entry entry) {
    return entry.exists() && entry.type() == ValueType.SET
        ? new Plain(entry.asSet())
        : new Sorted(entry.asSortedSet());
  }

  long size();

  /** NaN if the member is missing. */
  double score(Slice member);

  void forEachWhile(Visitor visitor);

  default void forEach(ObjDoubleConsumer<Slice> visitor) {
    forEachWhile(
        (member, score) -> {
          visitor.accept(member, score);
          return true;
        });
  }

  record Plain(SetValue set) implements ScoredInput {
    @Override
    public long size() {
      return set.size();
    }

    @Override
    public double score(Slice member) {
      return set.contains(member) ? 1 : Double.NaN;
    }

    @Override
    public void forEachWhile(Visitor visitor) {
      set.forEachWhile(member -> visitor.visit(member, 1));
    }
  }

  record Sorted(SortedSetValue set) implements ScoredInput {
    @Override
    public long size() {
      return set.size();
    }

    @Override
    public double score(Slice member) {
      return set.score(member);
    }

    @Override
    public void forEachWhile(Visitor visitor) {
      SortedSetValue.Cursor cursor = set.cursor();
      for (int rank = 0, size = set.size(); rank < size; rank++) {
        cursor.moveTo(rank);
        if (!visitor.visit(cursor.member(), cursor.score())) {
          return;
        }
      }
    }
  }
}
