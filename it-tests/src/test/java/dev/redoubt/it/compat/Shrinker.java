package dev.redoubt.it.compat;

import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Leaves requests and arguments out of a difference for as long as a difference remains. */
final class Shrinker {
  private static final int MAX_ATTEMPTS = 3000;

  private final Server ours;
  private final Server redis;
  private Difference smallest;
  private int attempts;

  private Shrinker(Server ours, Server redis, Difference found) {
    this.ours = ours;
    this.redis = redis;
    smallest = found;
  }

  static Difference shrink(Server ours, Server redis, Difference found) throws IOException {
    Shrinker shrinker = new Shrinker(ours, redis, found);
    shrinker.dropRequests();
    shrinker.dropArguments();
    shrinker.dropRequests();
    return shrinker.smallest;
  }

  private void dropRequests() throws IOException {
    for (int run = smallest.requests().size() - 1; run > 0; run /= 2) {
      for (int start = 0; start + run < smallest.requests().size(); ) {
        if (!stillDiffers(without(smallest.requests(), start, run))) {
          start += run;
        }
      }
    }
  }

  private void dropArguments() throws IOException {
    for (int index = 0; index < smallest.requests().size(); index++) {
      for (int run = Integer.highestOneBit(wordsAt(index).size()); run > 0; run /= 2) {
        for (int start = 2; start + run <= wordsAt(index).size(); ) {
          List<Request> requests = new ArrayList<>(smallest.requests());
          requests.set(index, new Request(without(wordsAt(index), start, run)));
          if (!Exclusions.allow(requests.get(index)) || !stillDiffers(requests)) {
            start += run;
          }
        }
      }
    }
  }

  private List<String> wordsAt(int index) {
    return index < smallest.requests().size() ? smallest.requests().get(index).words() : List.of();
  }

  private boolean stillDiffers(List<Request> requests) throws IOException {
    if (++attempts > MAX_ATTEMPTS || !requests.stream().allMatch(new Transactions()::admit)) {
      return false;
    }
    try (var comparison = new Comparison(ours, redis, smallest.protocol())) {
      var difference = comparison.run(requests);
      difference.ifPresent(found -> smallest = found);
      return difference.isPresent();
    }
  }

  private static <T> List<T> without(List<T> list, int start, int length) {
    List<T> shorter = new ArrayList<>(list);
    shorter.subList(start, start + length).clear();
    return shorter;
  }
}
