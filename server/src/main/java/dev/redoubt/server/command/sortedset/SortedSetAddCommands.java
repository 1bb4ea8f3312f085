package dev.redoubt.server.command.sortedset;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.READ_AND_UPDATE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.SortedSetValue;

/** Adding members to sorted sets and changing their scores. */
final class SortedSetAddCommands {
  private static final int NX = 1;
  private static final int XX = NX << 1;
  private static final int GT = XX << 1;
  private static final int LT = GT << 1;
  private static final int CH = LT << 1;
  private static final int INCR = CH << 1;
  private static final int CONDITIONS = NX | XX | GT | LT;
  private static final Event INCREMENTED = new Event("zincr", EventClass.SORTED_SET);

  /** All scores are read before any is stored. Most requests have no more than these. */
  private final double[] usualScores = new double[64];

  private SortedSetAddCommands() {}

  static void declare(CommandFamily sortedSets) {
    SortedSetAddCommands commands = new SortedSetAddCommands();
    sortedSets
        .write(
            "ZADD key [NX|XX] [GT|LT] [CH] [INCR] <score member>...",
            "Adds members to a sorted set, or changes their scores.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .members(3, 2)
        .runs(call -> commands.zadd(call, 0));
    sortedSets
        .write("ZINCRBY key increment member", "Adds to the score of a member.")
        .flags(DENYOOM, FAST)
        .key(READ_AND_UPDATE)
        .members(3, 2)
        .runs(call -> commands.zadd(call, INCR));
  }

  private void zadd(Call call, int impliedOptions) {
    int options = impliedOptions;
    int first = 2;
    for (int option; first < call.count() && (option = option(call.arg(first))) != 0; first++) {
      options |= option;
    }
    int words = call.count() - first;
    check(options, words);
    double[] scores = scores(call, first, words / 2);

    SortedSetValue set = call.key(1).asSortedSet();
    if (has(options, INCR)) {
      increment(call.reply(), set, options, call.arg(first + 1), scores[0]);
      call.events().use(INCREMENTED);
    } else if (has(options, XX) && set.size() == 0) {
      call.reply().integer(0);
    } else {
      set.expect(words / 2);
      int counted = 0;
      for (int i = 0; i < words / 2; i++) {
        counted += add(set, options, call.arg(first + 2 * i + 1), scores[i]) ? 1 : 0;
      }
      call.reply().integer(counted);
    }
  }

  /** Says whether the member counts in the reply. */
  private static boolean add(SortedSetValue set, int options, Slice member, double score) {
    if (has(options, CONDITIONS) && !allows(options, set.score(member), score)) {
      return false;
    }
    double old = set.put(member, score);
    return has(options, CH) ? old != score : Double.isNaN(old);
  }

  private static void increment(
      Reply reply, SortedSetValue set, int options, Slice member, double amount) {
    double old = set.score(member);
    double score = Double.isNaN(old) ? amount : old + amount;
    if (Double.isNaN(score) && !has(options, NX)) {
      throw new CommandException("ERR resulting score is not a number (NaN)");
    }
    if (allows(options, old, score)) {
      set.expect(1);
      set.put(member, score);
      reply.real(score);
    } else {
      reply.nil();
    }
  }

  private static boolean allows(int options, double old, double score) {
    if (Double.isNaN(old)) {
      return !has(options, XX);
    }
    return has(options, GT) ? score > old : has(options, LT) ? score < old : !has(options, NX);
  }

  /** 0 for any other word. */
  private static int option(Slice word) {
    if (word.length() != 2) {
      return word.is("INCR") ? INCR : 0;
    }
    if (word.is("NX")) {
      return NX;
    } else if (word.is("XX")) {
      return XX;
    } else if (word.is("GT")) {
      return GT;
    } else if (word.is("LT")) {
      return LT;
    }
    return word.is("CH") ? CH : 0;
  }

  private static void check(int options, int words) {
    if (words == 0 || words % 2 != 0) {
      throw CommandException.syntax();
    }
    if (has(options, NX) && has(options, XX)) {
      throw new CommandException("ERR XX and NX options at the same time are not compatible");
    }
    if (Integer.bitCount(options & (NX | GT | LT)) > 1) {
      throw new CommandException(
          "ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (has(options, INCR) && words > 2) {
      throw new CommandException("ERR INCR option supports a single increment-element pair");
    }
  }

  private double[] scores(Call call, int first, int count) {
    double[] scores = count <= usualScores.length ? usualScores : new double[count];
    for (int i = 0; i < count; i++) {
      scores[i] = Doubles.parse(call.arg(first + 2 * i));
      if (Double.isNaN(scores[i])) {
        throw CommandException.notAFloat();
      }
    }
    return scores;
  }

  private static boolean has(int options, int anyOf) {
    return (options & anyOf) != 0;
  }
}
