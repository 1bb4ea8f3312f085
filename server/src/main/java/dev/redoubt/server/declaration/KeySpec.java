package dev.redoubt.server.declaration;

import dev.redoubt.bytes.Integers;
import dev.redoubt.protocol.resp.Args;
import org.jspecify.annotations.Nullable;

/**
 * Where a run of keys stands in a request: from {@code first}, at every {@code step} words. With a
 * {@code keyword}, the run is optional and follows that word, which is sought from {@code first}
 * on.
 */
public record KeySpec(KeyUse use, int first, int step, Extent extent, @Nullable String keyword) {
  public enum Extent {
    ONE,
    TO_THE_END,
    ALL_BUT_THE_LAST,
    /** Of the remaining words. */
    FIRST_HALF,
    /** The word before the first key says how many there are. */
    COUNTED
  }

  public KeySpec(KeyUse use, int first, int step, Extent extent) {
    this(use, first, step, extent, null);
  }

  /** Whether the keys can be found only by reading the request. */
  public boolean isMovable() {
    return extent == Extent.COUNTED || keyword != null;
  }

  /** The index of the first key of a request whose name is at {@code nameAt}. */
  public int start(Args args, int nameAt) {
    if (keyword == null) {
      return nameAt + first;
    }
    int start = args.count();
    for (int i = nameAt + first; i < args.count() - 1; i++) {
      if (args.get(i).is(keyword)) {
        start = ++i;
        if (extent != Extent.ONE) {
          break;
        }
      }
    }
    return start;
  }

  /** For a run that is not counted: its last key, from the first, or if negative from the end. */
  public int last() {
    return switch (extent) {
      case ONE, COUNTED -> 0;
      case TO_THE_END, FIRST_HALF -> -1;
      case ALL_BUT_THE_LAST -> -2;
    };
  }

  /** The index past the last key. A request with a wrong count has no keys. */
  public int end(Args args) {
    return end(args, 0);
  }

  /** The same for a request that is quoted in another, from {@code nameAt} on. */
  public int end(Args args, int nameAt) {
    return endFrom(start(args, nameAt), args);
  }

  /** The index past the last key, if the first is at {@code start}. */
  public int endFrom(int start, Args args) {
    return switch (extent) {
      case ONE -> Math.min(start + 1, args.count());
      case TO_THE_END -> args.count();
      case ALL_BUT_THE_LAST -> args.count() - 1;
      case FIRST_HALF -> start + (args.count() - start) / 2;
      case COUNTED -> {
        long keys = Integers.parse(args.get(start - 1));
        boolean fits = keys > 0 && keys <= (args.count() - start) / step;
        yield fits ? start + (int) keys * step : start;
      }
    };
  }
}
