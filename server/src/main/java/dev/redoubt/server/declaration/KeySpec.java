package dev.redoubt.server.declaration;

import dev.redoubt.bytes.Integers;
import dev.redoubt.protocol.resp.Args;

/** Where a run of keys stands in a request: from {@code first}, at every {@code step} words. */
public record KeySpec(KeyUse use, int first, int step, Extent extent) {
  public enum Extent {
    ONE,
    TO_THE_END,
    /** The word before the first key says how many there are. */
    COUNTED
  }

  /** The index past the last key. A request with a wrong count has no keys. */
  public int end(Args args) {
    return end(args, 0);
  }

  /** The same for a request that is quoted in another, from {@code nameAt} on. */
  public int end(Args args, int nameAt) {
    int start = nameAt + first;
    return switch (extent) {
      case ONE -> start + 1;
      case TO_THE_END -> args.count();
      case COUNTED -> {
        long keys = Integers.parse(args.get(start - 1));
        boolean fits = keys > 0 && keys <= (args.count() - start) / step;
        yield fits ? start + (int) keys * step : start;
      }
    };
  }
}
