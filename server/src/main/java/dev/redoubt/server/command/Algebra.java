package dev.redoubt.server.command;

import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Aggregate;
import dev.redoubt.server.storage.MemberBatch;
import dev.redoubt.server.storage.MemberPool;
import dev.redoubt.server.storage.Members;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Unions, intersections and differences, of sets and sorted sets alike. */
public final class Algebra {
  public record Term(Members members, double weight) {}

  /** Sums of doubles depend on their order, and this is Redis's. */
  public static final Comparator<Term> SMALLEST_FIRST =
      (first, second) -> Long.compare(first.members.size(), second.members.size());

  /** Pooling a member costs about as much as this many searches. */
  private static final int POOLED_FRACTION = 4;

  private static final int FEW_MEMBERS = 1000;

  private final MemberBatch batch = new MemberBatch();
  private final MemberPool result = new MemberPool();
  private final MemberPool smallTerms = new MemberPool();

  /** An empty pool to gather in, which the caller closes. */
  public MemberPool result() {
    return guardedResult(_ -> {});
  }

  /** The same, for members that will be stored. It refuses to grow past room for both copies. */
  public MemberPool resultToStore(Call call) {
    return guardedResult(bytes -> RequestLimits.checkGrowth(call, 2 * bytes));
  }

  private MemberPool guardedResult(LongConsumer guard) {
    result.guardWith(guard);
    smallTerms.guardWith(guard);
    return result;
  }

  /** Takes the terms in the order given. */
  public void unite(List<Term> terms, Aggregate aggregate, MemberPool union) {
    long largest = 0;
    long total = 0;
    for (Term term : terms) {
      largest = Math.max(largest, term.members.size());
      total += term.members.size();
    }
    // Room that goes unused is cheaper than growing, as long as it is little.
    union.expect(Math.max(largest, Math.min(total, FEW_MEMBERS)));
    for (Term term : terms) {
      for (batch.open(term.members); batch.next(); ) {
        weigh(aggregate, term.weight);
        union.merge(batch, aggregate);
      }
    }
  }

  /**
   * Sorts the terms, shows their common members until there have been {@code limit} or more, and
   * counts them up to there.
   */
  public long intersect(
      List<Term> terms, Aggregate aggregate, long limit, Consumer<MemberBatch> visitor) {
    terms.sort(SMALLEST_FIRST);
    long count = 0;
    for (batch.open(terms.getFirst().members, limit); count < limit && batch.next(); ) {
      weigh(aggregate, terms.getFirst().weight);
      for (int i = 1; i < terms.size() && batch.size() > 0; i++) {
        keepCommon(terms.get(i), aggregate);
      }
      visitor.accept(batch);
      count += batch.size();
    }
    return Math.min(count, limit);
  }

  /** The same, only to count. */
  public long countCommon(List<Term> terms, long limit) {
    return intersect(terms, Aggregate.SUM, limit, _ -> {});
  }

  /**
   * Terms much smaller than the first are pooled, and searched as one. So however many there are,
   * the work grows only with their total size.
   */
  public void subtract(List<Term> terms, MemberPool difference) {
    Members first = terms.getFirst().members;
    List<Term> small = new ArrayList<>();
    List<Term> large = new ArrayList<>();
    for (Term term : terms.subList(1, terms.size())) {
      (term.members.size() < first.size() / POOLED_FRACTION ? small : large).add(term);
    }
    try (smallTerms) {
      unite(small, Aggregate.SUM, smallTerms);
      for (batch.open(first); batch.next(); ) {
        batch.dropCommon(smallTerms);
        for (int i = 0; i < large.size() && batch.size() > 0; i++) {
          batch.dropCommon(large.get(i).members);
        }
        difference.add(batch);
      }
    }
  }

  private void weigh(Aggregate aggregate, double weight) {
    for (int i = 0; i < batch.size(); i++) {
      batch.setScore(i, Aggregate.orZero(aggregate.weigh(batch.score(i), weight)));
    }
  }

  private void keepCommon(Term term, Aggregate aggregate) {
    batch.keepCommon(term.members);
    for (int i = 0; i < batch.size(); i++) {
      double score = aggregate.weigh(batch.scoreIn(term.members, i), term.weight);
      batch.setScore(i, aggregate.combine(batch.score(i), score));
    }
  }
}
