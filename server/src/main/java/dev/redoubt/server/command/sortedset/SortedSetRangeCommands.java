package dev.redoubt.server.command.sortedset;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.sortedset.SortedSetRange.By;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.SortedSetValue;
import org.jspecify.annotations.Nullable;

/** Listing, copying, counting and removing runs of a sorted set, by rank, score or member. */
final class SortedSetRangeCommands {
  private static final String LIMIT = "[LIMIT offset count]";
  private static final String QUERY = "start stop [BYSCORE|BYLEX] [REV] " + LIMIT;

  private final SortedSetRange range = new SortedSetRange();

  // The options of the query that is running.
  private boolean descending;
  private boolean withScores;

  private SortedSetRangeCommands() {}

  static void declare(CommandFamily sortedSets) {
    SortedSetRangeCommands commands = new SortedSetRangeCommands();
    commands.declareQueries(sortedSets);
    commands.declareCountsAndRemovals(sortedSets);
  }

  private void declareQueries(CommandFamily sortedSets) {
    sortedSets
        .read("ZRANGE key " + QUERY + " [WITHSCORES]", "Lists a range of a sorted set.")
        .key(READ)
        .runs(call -> list(call, null, false));
    sortedSets
        .read("ZREVRANGE key start stop [WITHSCORES]", "Lists members by rank, highest first.")
        .key(READ)
        .runs(call -> list(call, By.RANK, true));
    sortedSets
        .read("ZRANGEBYSCORE key min max [WITHSCORES] " + LIMIT, "Lists members between scores.")
        .key(READ)
        .runs(call -> list(call, By.SCORE, false));
    sortedSets
        .read(
            "ZREVRANGEBYSCORE key max min [WITHSCORES] " + LIMIT,
            "Lists members between scores, highest first.")
        .key(READ)
        .runs(call -> list(call, By.SCORE, true));
    sortedSets
        .read("ZRANGEBYLEX key min max " + LIMIT, "Lists members of one score between names.")
        .key(READ)
        .runs(call -> list(call, By.LEX, false));
    sortedSets
        .read(
            "ZREVRANGEBYLEX key max min " + LIMIT,
            "Lists members of one score between names, last first.")
        .key(READ)
        .runs(call -> list(call, By.LEX, true));
    sortedSets
        .write("ZRANGESTORE destination source " + QUERY, "Copies a range of a sorted set.")
        .flags(DENYOOM)
        .key(OVERWRITE)
        .key(READ)
        .runs(this::store);
  }

  private void declareCountsAndRemovals(CommandFamily sortedSets) {
    sortedSets
        .read("ZCOUNT key min max", "Counts members between scores.")
        .flags(FAST)
        .key(READ)
        .runs(call -> count(call, By.SCORE));
    sortedSets
        .read("ZLEXCOUNT key min max", "Counts members of one score between names.")
        .flags(FAST)
        .key(READ)
        .runs(call -> count(call, By.LEX));
    sortedSets
        .write("ZREMRANGEBYRANK key start stop", "Removes members by rank.")
        .key(DELETE)
        .runs(call -> remove(call, By.RANK));
    sortedSets
        .write("ZREMRANGEBYSCORE key min max", "Removes members between scores.")
        .key(DELETE)
        .runs(call -> remove(call, By.SCORE));
    sortedSets
        .write("ZREMRANGEBYLEX key min max", "Removes members of one score between names.")
        .key(DELETE)
        .runs(call -> remove(call, By.LEX));
  }

  private void list(Call call, @Nullable By impliedBy, boolean impliedDescending) {
    SortedSetValue set = query(call, 1, impliedBy, impliedDescending);
    SortedSetReplies.range(call.reply(), set, range.from(), range.to(), descending, withScores);
  }

  private void store(Call call) {
    SortedSetValue source = query(call, 2, null, false);
    RequestLimits.checkCopy(call, () -> source.footprintBytes(range.from(), range.to()));
    Entry copy = call.database().draft();
    if (range.by() == By.RANK) {
      // Only then does Redis size the copy first, which shows in the sign of a zero score.
      copy.asSortedSet().expect(range.size());
    }
    copy.asSortedSet().copyRange(source, range.from(), range.to());
    call.key(1).moveFrom(copy);
    call.reply().integer(range.size());
  }

  /**
   * Locates the range that follows a key, and returns that key's set. A command whose name says
   * what its bounds are takes no options that say so, nor {@code REV}.
   */
  private SortedSetValue query(
      Call call, int keyIndex, @Nullable By impliedBy, boolean impliedDescending) {
    By by = impliedBy;
    descending = impliedDescending;
    withScores = false;
    long offset = 0;
    long count = -1;
    for (int i = keyIndex + 3; i < call.count(); i++) {
      Slice option = call.arg(i);
      if (option.is("WITHSCORES") && keyIndex == 1) {
        withScores = true;
      } else if (option.is("LIMIT") && i + 2 < call.count()) {
        offset = call.integer(++i);
        count = call.integer(++i);
      } else if (option.is("REV") && impliedBy == null && !descending) {
        descending = true;
      } else if (option.is("BYSCORE") && by == null) {
        by = By.SCORE;
      } else if (option.is("BYLEX") && by == null) {
        by = By.LEX;
      } else {
        throw CommandException.syntax();
      }
    }
    by = by == null ? By.RANK : by;
    if (by == By.RANK && count != -1) {
      throw new CommandException(
          "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    if (by == By.LEX && withScores) {
      throw new CommandException(
          "ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    SortedSetValue set = locate(call, keyIndex, by, descending);
    if (by != By.RANK) {
      range.limit(offset, count);
    }
    return set;
  }

  private void count(Call call, By by) {
    locate(call, 1, by, false);
    call.reply().integer(range.size());
  }

  private void remove(Call call, By by) {
    locate(call, 1, by, false).removeRange(range.from(), range.to());
    call.reply().integer(range.size());
  }

  private SortedSetValue locate(Call call, int keyIndex, By by, boolean highestFirst) {
    range.parse(call, keyIndex + 1, by, highestFirst);
    SortedSetValue set = call.key(keyIndex).asSortedSet();
    range.locate(set);
    return set;
  }
}
