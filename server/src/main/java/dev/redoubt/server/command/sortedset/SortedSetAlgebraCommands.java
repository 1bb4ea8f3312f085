package dev.redoubt.server.command.sortedset;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Algebra;
import dev.redoubt.server.command.Algebra.Term;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.command.StoredMembers;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.Aggregate;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.MemberPool;
import dev.redoubt.server.storage.Members;
import dev.redoubt.server.storage.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Combining sorted sets, and plain sets with them. */
final class SortedSetAlgebraCommands {
  private static final String INPUTS = " numkeys key...";
  private static final String WEIGHED_INPUTS =
      INPUTS + " [WEIGHTS weight...] [AGGREGATE <SUM|MIN|MAX|COUNT>]";

  private enum Operation {
    UNION,
    INTER,
    DIFF
  }

  private final Algebra algebra = new Algebra();

  private SortedSetAlgebraCommands() {}

  static void declare(CommandFamily sortedSets) {
    new SortedSetAlgebraCommands().declareAll(sortedSets);
  }

  private void declareAll(CommandFamily sortedSets) {
    declare(sortedSets, Operation.UNION, WEIGHED_INPUTS, "the members of any of some sorted sets.");
    declare(sortedSets, Operation.INTER, WEIGHED_INPUTS, "the members that sorted sets share.");
    declare(sortedSets, Operation.DIFF, INPUTS, "the members of a sorted set that others lack.");
    sortedSets
        .read(
            "ZINTERCARD" + INPUTS + " [LIMIT limit]", "Counts the members that sorted sets share.")
        .countedKeys(READ)
        .runs(this::zintercard);
  }

  private void declare(
      CommandFamily sortedSets, Operation operation, String inputs, String result) {
    sortedSets
        .read("Z" + operation + inputs + " [WITHSCORES]", "Lists " + result)
        .countedKeys(READ)
        .runs(call -> combine(call, operation, false));
    sortedSets
        .write("Z" + operation + "STORE destination" + inputs, "Stores " + result)
        .flags(DENYOOM)
        .key(OVERWRITE)
        .countedKeys(READ)
        .runs(call -> combine(call, operation, true));
  }

  private void combine(Call call, Operation operation, boolean stores) {
    int countIndex = stores ? 2 : 1;
    List<Term> terms = terms(call, countIndex);
    Aggregate aggregate = Aggregate.SUM;
    boolean withScores = false;
    boolean weighs = operation != Operation.DIFF;
    for (int i = countIndex + 1 + terms.size(); i < call.count(); i++) {
      Slice option = call.arg(i);
      if (option.is("WEIGHTS") && weighs && i + terms.size() < call.count()) {
        weigh(call, i + 1, terms);
        i += terms.size();
      } else if (option.is("AGGREGATE") && weighs) {
        aggregate = aggregate(call.arg(++i));
      } else if (option.is("WITHSCORES") && !stores) {
        withScores = true;
      } else {
        throw CommandException.syntax();
      }
    }

    try (MemberPool members = stores ? algebra.resultToStore(call) : algebra.result()) {
      gather(operation, terms, aggregate, members);
      members.sort();
      if (stores) {
        store(call, members, aggregate);
      } else {
        SortedSetReplies.all(call.reply(), members, withScores);
      }
    }
  }

  private void gather(
      Operation operation, List<Term> terms, Aggregate aggregate, MemberPool result) {
    switch (operation) {
      case UNION -> {
        terms.sort(Algebra.SMALLEST_FIRST);
        algebra.unite(terms, aggregate, result);
      }
      case INTER -> algebra.intersect(terms, aggregate, Long.MAX_VALUE, result::add);
      case DIFF -> algebra.subtract(terms, result);
    }
  }

  private static void store(Call call, MemberPool members, Aggregate aggregate) {
    Entry draft = call.database().draft();
    draft.asSortedSet().fill(members);
    if (aggregate == Aggregate.COUNT) { // Valkey lacks it.
      StoredMembers.log(call, call.arg(1), draft.asSortedSet());
    }
    call.key(1).moveFrom(draft);
    call.reply().integer(members.size());
  }

  private void zintercard(Call call) {
    List<Term> terms = terms(call, 1);
    long limit = Long.MAX_VALUE;
    for (int i = 2 + terms.size(); i < call.count(); i += 2) {
      if (!call.arg(i).is("LIMIT")) {
        throw CommandException.syntax();
      }
      limit = Counts.bound(call, i + 1, "LIMIT");
    }
    call.reply().integer(algebra.countCommon(terms, limit));
  }

  private static List<Term> terms(Call call, int countIndex) {
    long count = call.integer(countIndex);
    if (count < 1) {
      throw new CommandException(
          "ERR at least 1 input key is needed for '" + call.command().name() + "' command");
    }
    if (count >= call.count() - countIndex) {
      throw CommandException.syntax();
    }
    List<Term> terms = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      terms.add(new Term(membersOf(call.key(countIndex + i)), 1));
    }
    return terms;
  }

  private static Members membersOf(Entry entry) {
    return entry.exists() && entry.type() == ValueType.SET
        ? entry.asSet().members()
        : entry.asSortedSet().members();
  }

  private static void weigh(Call call, int first, List<Term> terms) {
    for (int i = 0; i < terms.size(); i++) {
      double weight = Doubles.parse(call.arg(first + i));
      if (Double.isNaN(weight)) {
        throw new CommandException("ERR weight value is not a float");
      }
      terms.set(i, new Term(terms.get(i).members(), weight));
    }
  }

  private static Aggregate aggregate(Slice name) {
    for (Aggregate aggregate : Aggregate.values()) {
      if (name.is(aggregate.name())) {
        return aggregate;
      }
    }
    throw CommandException.syntax();
  }
}
