package dev.redoubt.server.command.sortedset;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.SortedSetValue;

/**
 * A run of a sorted set's members, as a request names it. Redis checks the bounds before it looks
 * at the key, so they are first {@linkplain #parse parsed}, then {@linkplain #locate located} as
 * ranks. One object serves request after request.
 */
final class SortedSetRange {
  /** What the bounds are compared with. */
  enum By {
    RANK,
    SCORE,
    LEX
  }

  private final Bound min = new Bound();
  private final Bound max = new Bound();
  private By by = By.RANK;
  private boolean descending;
  private int from;
  private int to;

  /** Reads two bounds from {@code index} on, in the order in which members are to be listed. */
  void parse(Call call, int index, By by, boolean descending) {
    this.by = by;
    this.descending = descending;
    boolean swapped = descending && by != By.RANK;
    min.parse(call, swapped ? index + 1 : index, by);
    max.parse(call, swapped ? index : index + 1, by);
  }

  void locate(SortedSetValue set) {
    if (by == By.RANK) {
      int size = set.size();
      long first = Math.max(min.rank < 0 ? min.rank + size : min.rank, 0);
      long last = Math.min(max.rank < 0 ? max.rank + size : max.rank, size - 1);
      from = 0;
      to = size;
      limit(first, first > last ? 0 : last - first + 1);
    } else {
      from = min.countBelow(set, by, min.exclusive);
      to = Math.max(from, max.countBelow(set, by, !max.exclusive));
    }
  }

  /** Skips and keeps members in the order of listing. A negative count keeps all the rest. */
  void limit(long offset, long count) {
    int skipped = offset < 0 ? size() : (int) Math.min(offset, size());
    int kept = (int) Math.min(count < 0 ? size() : count, size() - skipped);
    from = descending ? to - skipped - kept : from + skipped;
    to = from + kept;
  }

  By by() {
    return by;
  }

  int from() {
    return from;
  }

  /** The rank after the last. */
  int to() {
    return to;
  }

  int size() {
    return to - from;
  }

  private static final class Bound {
    private final Slice text = new Slice();
    private int mark;
    private boolean exclusive;
    private long rank;
    private double score;

    void parse(Call call, int index, By by) {
      if (by == By.RANK) {
        rank = call.integer(index);
        return;
      }
      Slice word = call.arg(index);
      mark = word.length() == 0 ? 0 : word.byteAt(0);
      exclusive = mark == '(';
      int skipped = exclusive || (by == By.LEX && mark == '[') ? 1 : 0;
      text.set(word.address() + skipped, word.length() - skipped);
      if (by == By.SCORE) {
        score = Doubles.parseBound(text);
        if (Double.isNaN(score)) {
          throw new CommandException("ERR min or max is not a float");
        }
      } else if (skipped == 0 && !word.is("-") && !word.is("+")) {
        throw new CommandException("ERR min or max not valid string range item");
      }
    }

    int countBelow(SortedSetValue set, By by, boolean orEqual) {
      if (by == By.SCORE) {
        return set.countBelow(score, orEqual);
      }
      return switch (mark) {
        case '-' -> 0;
        case '+' -> set.size();
        default -> set.countBelow(text, orEqual);
      };
    }
  }
}
