package dev.redoubt.it.libraries;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.redoubt.it.support.Patience;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Users who compete for the same keys. */
final class Crowd {
  private Crowd() {}

  /** Does {@code work} on {@code size} threads at once, and gives their results. */
  static <T> List<T> of(int size, Callable<T> work)
      throws InterruptedException, ExecutionException {
    try (var threads = Executors.newFixedThreadPool(size)) {
      List<T> results = new ArrayList<>();
      for (Future<T> result :
          threads.invokeAll(
              Collections.nCopies(size, work), Patience.TIMEOUT.toSeconds(), SECONDS)) {
        results.add(result.get());
      }
      return results;
    }
  }
}
