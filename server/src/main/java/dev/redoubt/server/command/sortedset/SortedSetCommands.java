package dev.redoubt.server.command.sortedset;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.MemberScan;
import dev.redoubt.server.command.RandomPicks;
import dev.redoubt.server.command.ScanOptions;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.SortedSetValue;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjDoubleConsumer;

/** Looking up, removing, scanning and picking the members of a sorted set. */
public final class SortedSetCommands {
  private final MemorySegment digits = Arena.ofAuto().allocate(Doubles.MAX_LENGTH);
  private final Slice spelling = new Slice();

  private SortedSetCommands() {}

  /** Declares every sorted-set command. */
  public static void declare(CommandTable table) {
    CommandFamily sortedSets = table.family("sorted-set", Category.SORTEDSET);
    SortedSetAddCommands.declare(sortedSets);
    new SortedSetCommands().declareLookups(sortedSets);
    SortedSetRangeCommands.declare(sortedSets);
    SortedSetPopCommands.declare(sortedSets);
    SortedSetAlgebraCommands.declare(sortedSets);
  }

  private void declareLookups(CommandFamily sortedSets) {
    sortedSets
        .read("ZCARD key", "Counts the members of a sorted set.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asSortedSet().size()));
    sortedSets
        .read("ZSCORE key member", "Fetches the score of a member.")
        .flags(FAST)
        .key(READ)
        .members(2, 1)
        .runs(call -> score(call.reply(), call.key(1).asSortedSet(), call.arg(2)));
    sortedSets
        .read("ZMSCORE key member...", "Fetches the scores of several members.")
        .flags(FAST)
        .key(READ)
        .members(2, 1)
        .runs(SortedSetCommands::zmscore);
    sortedSets
        .read("ZRANK key member [WITHSCORE]", "Counts the members that come before one.")
        .flags(FAST)
        .key(READ)
        .members(2, 2)
        .runs(call -> zrank(call, false));
    sortedSets
        .read("ZREVRANK key member [WITHSCORE]", "Counts the members that come after one.")
        .flags(FAST)
        .key(READ)
        .members(2, 2)
        .runs(call -> zrank(call, true));
    sortedSets
        .write("ZREM key member...", "Removes members from a sorted set.")
        .flags(FAST)
        .key(DELETE)
        .members(2, 1)
        .runs(SortedSetCommands::zrem);
    sortedSets
        .read("ZSCAN key " + ScanOptions.SYNTAX, "Lists members and scores a few at a time.")
        .key(READ)
        .runs(this::zscan);
    sortedSets
        .read("ZRANDMEMBER key [count [WITHSCORES]]", "Picks members of a sorted set at random.")
        .key(READ)
        .runs(SortedSetCommands::zrandmember);
  }

  private static void zmscore(Call call) {
    SortedSetValue set = call.key(1).asSortedSet();
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      score(call.reply(), set, call.arg(i));
    }
  }

  private static void score(Reply reply, SortedSetValue set, Slice member) {
    double score = set.score(member);
    if (Double.isNaN(score)) {
      reply.nil();
    } else {
      reply.real(score);
    }
  }

  private static void zrank(Call call, boolean descending) {
    if (call.count() > 4) {
      throw CommandException.wrongArity(call.command());
    }
    boolean withScore = call.count() == 4;
    if (withScore && !call.arg(3).is("WITHSCORE")) {
      throw CommandException.syntax();
    }
    Reply reply = call.reply();
    SortedSetValue set = call.key(1).asSortedSet();
    int rank = set.rank(call.arg(2));
    int shown = descending ? set.size() - 1 - rank : rank;
    if (rank < 0 && withScore) {
      reply.nilArray();
    } else if (rank < 0) {
      reply.nil();
    } else if (withScore) {
      reply.array(2);
      reply.integer(shown);
      reply.real(set.score(call.arg(2)));
    } else {
      reply.integer(shown);
    }
  }

  private static void zrem(Call call) {
    SortedSetValue set = call.key(1).asSortedSet();
    int removed = 0;
    for (int i = 2; i < call.count(); i++) {
      removed += set.remove(call.arg(i)) ? 1 : 0;
    }
    call.reply().integer(removed);
  }

  /** Scores are strings here even in RESP3, and Redis spells those of a large set in full. */
  private void zscan(Call call) {
    long cursor = ScanOptions.cursor(call, 2);
    SortedSetValue set = call.key(1).asSortedSet();
    MemberScan scan = new MemberScan(call, set.size());
    ObjDoubleConsumer<Slice> writer =
        (member, score) -> {
          if (scan.offerPair(member)) {
            long room = digits.address();
            int length =
                set.isPacked() ? Doubles.write(score, room) : Doubles.writeAllDigits(score, room);
            scan.write(spelling.set(room, length));
          }
        };
    scan.finish(set.scan(cursor, scan.count(), writer));
  }

  private static void zrandmember(Call call) {
    Reply reply = call.reply();
    if (call.count() == 2) {
      reply.bulkOrNil(call.key(1).asSortedSet().randomMember(ThreadLocalRandom.current()));
      return;
    }
    RandomPicks picks = RandomPicks.parse(call, "WITHSCORES");
    SortedSetValue set = call.key(1).asSortedSet();
    long count = picks.begin(reply, set.size());
    ObjDoubleConsumer<Slice> writer =
        (member, score) -> SortedSetReplies.member(reply, member, score, picks.paired());
    if (picks.mayRepeat()) {
      set.draw(count, ThreadLocalRandom.current(), writer);
    } else {
      set.sample(count, ThreadLocalRandom.current(), writer);
    }
  }
}
