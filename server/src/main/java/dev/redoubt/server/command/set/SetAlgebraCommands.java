package dev.redoubt.server.command.set;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Algebra;
import dev.redoubt.server.command.Algebra.Term;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Aggregate;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.MemberPool;
import dev.redoubt.server.storage.SetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Unions, intersections and differences of sets. A missing key is an empty set. */
public final class SetAlgebraCommands {
  private interface Operation {
    void gather(List<Term> sets, MemberPool result);
  }

  private final Algebra algebra = new Algebra();
  private final SetReplies replies = new SetReplies();

  private SetAlgebraCommands() {}

  public static void declare(CommandTable table) {
    new SetAlgebraCommands().declareAll(table.family("set", Category.SET));
  }

  private void declareAll(CommandFamily sets) {
    sets.read("SUNION key...", "Lists what is in any of the sets.")
        .keys(READ)
        .runs(call -> list(call, this::unite));
    sets.read("SINTER key...", "Lists what is in all of the sets.").keys(READ).runs(this::sinter);
    sets.read("SDIFF key...", "Lists what is in the first set and no other.")
        .keys(READ)
        .runs(call -> list(call, algebra::subtract));
    sets.read("SINTERCARD numkeys key... [LIMIT limit]", "Counts what is in all of the sets.")
        .countedKeys(READ)
        .runs(this::sintercard);
    storing(
        sets,
        "SUNIONSTORE",
        "Stores what is in any of the sets.",
        call -> store(call, this::unite, SetValue::fill));
    storing(
        sets,
        "SINTERSTORE",
        "Stores what is in all of the sets.",
        call -> store(call, this::intersect, SetValue::fillInOrder));
    storing(
        sets,
        "SDIFFSTORE",
        "Stores what is in the first set and no other.",
        call -> store(call, algebra::subtract, SetValue::fill));
  }

  private static void storing(
      CommandFamily sets, String name, String summary, Command.Handler handler) {
    sets.write(name + " destination key...", summary)
        .flags(DENYOOM)
        .key(OVERWRITE)
        .keys(READ)
        .runs(handler);
  }

  private void list(Call call, Operation operation) {
    try (MemberPool members = algebra.result()) {
      operation.gather(open(call, 1, call.count()), members);
      SetValue small = call.database().draft().asSet();
      if (small.mayReorder(members)) {
        small.fill(members); // So that a few integers come in ascending order, as from Redis.
        replies.list(call.reply(), small);
      } else {
        SetReplies.list(call.reply(), members);
      }
    }
  }

  private void store(Call call, Operation operation, BiConsumer<SetValue, MemberPool> fill) {
    Entry result = call.database().draft();
    try (MemberPool members = algebra.resultToStore(call)) {
      operation.gather(open(call, 2, call.count()), members);
      fill.accept(result.asSet(), members);
    }
    call.reply().integer(result.asSet().size());
    call.key(1).moveFrom(result);
  }

  private void sinter(Call call) {
    Reply reply = call.reply();
    long members = reply.mark();
    List<Term> sets = open(call, 1, call.count());
    long count =
        algebra.intersect(
            sets, Aggregate.SUM, Long.MAX_VALUE, batch -> SetReplies.members(reply, batch));
    long header = reply.mark();
    reply.set(count);
    reply.moveBefore(members, header);
  }

  private void sintercard(Call call) {
    long keys = Counts.ofKeys(call, 1);
    if (keys > call.count() - 2) {
      throw new CommandException("ERR Number of keys can't be greater than number of args");
    }
    int end = 2 + (int) keys;
    long limit = Long.MAX_VALUE;
    for (int i = end; i < call.count(); i += 2) {
      if (!call.arg(i).is("LIMIT")) {
        throw CommandException.syntax();
      }
      limit = Counts.bound(call, i + 1, "LIMIT");
    }
    call.reply().integer(algebra.countCommon(open(call, 2, end), limit));
  }

  private static List<Term> open(Call call, int first, int end) {
    List<Term> sets = new ArrayList<>(end - first);
    for (int i = first; i < end; i++) {
      sets.add(new Term(call.key(i).asSet().members(), 1));
    }
    return sets;
  }

  private void unite(List<Term> sets, MemberPool result) {
    algebra.unite(sets, Aggregate.SUM, result);
  }

  private void intersect(List<Term> sets, MemberPool result) {
    algebra.intersect(sets, Aggregate.SUM, Long.MAX_VALUE, result::add);
  }
}
