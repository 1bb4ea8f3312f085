package dev.redoubt.server.storage.memory;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Ranges of addresses that nobody uses. Neighbours join, so any size can follow any other. */
final class FreeRuns {
  record Run(long start, long size) {
    long end() {
      return start + size;
    }
  }

  private final NavigableSet<Run> byStart = new TreeSet<>(Comparator.comparingLong(Run::start));
  private final NavigableSet<Run> bySize =
      new TreeSet<>(Comparator.comparingLong(Run::size).thenComparingLong(Run::start));
  private long bytes;

  long bytes() {
    return bytes;
  }

  void add(long start, long size) {
    Run run = new Run(start, size);
    Run before = byStart.lower(run);
    Run after = byStart.higher(run);
    if (before != null && before.end() == start) {
      remove(before);
      run = new Run(before.start, before.size + size);
    }
    if (after != null && after.start == run.end()) {
      remove(after);
      run = new Run(run.start, run.size + after.size);
    }
    insert(run);
  }

  /** Cuts from the smallest run that is large enough. Returns 0 if none is. */
  long take(long size) {
    Run run = bySize.ceiling(new Run(0, size));
    if (run == null) {
      return 0;
    }
    cutHead(run, size);
    return run.start;
  }

  /** Says whether a run that is large enough began there. */
  boolean takeAt(long start, long size) {
    Run run = byStart.ceiling(new Run(start, 0));
    if (run == null || run.start != start || run.size < size) {
      return false;
    }
    cutHead(run, size);
    return true;
  }

  /** Cuts at most {@code size} from the end of the smallest run. There must be one. */
  Run takeLeastUseful(long size) {
    Run run = bySize.first();
    long left = Math.max(0, run.size - size);
    remove(run);
    insert(new Run(run.start, left));
    return new Run(run.start + left, run.size - left);
  }

  private void cutHead(Run run, long size) {
    remove(run);
    insert(new Run(run.start + size, run.size - size));
  }

  private void insert(Run run) {
    if (run.size > 0) {
      byStart.add(run);
      bySize.add(run);
      bytes += run.size;
    }
  }

  private void remove(Run run) {
    byStart.remove(run);
    bySize.remove(run);
    bytes -= run.size;
  }
}
