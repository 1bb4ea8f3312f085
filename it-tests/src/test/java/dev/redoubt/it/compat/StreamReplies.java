package dev.redoubt.it.compat;

import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Compares replies about streams, in which times differ a little from server to server. */
final class StreamReplies {
  private static final Set<String> TIMES = Set.of("idle", "inactive", "seen-time", "active-time");

  private StreamReplies() {}

  static boolean agree(RespValue redis, RespValue ours, long skewMillis) {
    List<RespValue> theirs = redis.elements();
    if (theirs.isEmpty()
        || redis.type() != ours.type()
        || theirs.size() != ours.elements().size()) {
      return redis.equals(ours);
    }
    return IntStream.range(0, theirs.size())
        .allMatch(
            i ->
                isTime(theirs, i)
                    ? areClose(theirs.get(i), ours.elements().get(i), skewMillis)
                    : nameOf(theirs, i).startsWith("radix-tree-")
                        || agree(theirs.get(i), ours.elements().get(i), skewMillis));
  }

  /** A time has a name, or comes last but one in a row about a pending entry. */
  private static boolean isTime(List<RespValue> row, int index) {
    boolean isPending =
        row.getFirst().type() == '$' && row.getFirst().content().matches("\\d+-\\d+");
    return row.get(index).type() == ':'
        && (TIMES.contains(nameOf(row, index)) || (isPending && index == row.size() - 2));
  }

  private static String nameOf(List<RespValue> row, int index) {
    return index % 2 == 1 ? row.get(index - 1).content() : "";
  }

  /** -1 stands for never, and is close to nothing else. */
  private static boolean areClose(RespValue redis, RespValue ours, long skewMillis) {
    return ours.type() == ':'
        && (redis.number() < 0) == (ours.number() < 0)
        && Math.abs(redis.number() - ours.number()) < skewMillis;
  }
}
