package dev.redoubt.it.compat;

import com.google.common.collect.Lists;
import dev.redoubt.protocol.resp.RespValue;
import java.util.Comparator;
import java.util.List;

/** Sorts the replies whose order Redis does not specify. */
final class Unordered {
  private Unordered() {}

  static RespValue normalize(Request request, RespValue reply) {
    return switch (request.name()) {
      case "KEYS", "SMEMBERS", "SINTER", "SUNION", "SDIFF", "HKEYS", "HVALS" -> sort(reply, 1);
      case "HGETALL" -> sort(reply, 2);
      default -> reply;
    };
  }

  private static RespValue sort(RespValue reply, int itemWidth) {
    List<RespValue> sorted =
        Lists.partition(reply.elements(), itemWidth).stream()
            .sorted(Comparator.comparing(item -> item.getFirst().content()))
            .flatMap(List::stream)
            .toList();
    return new RespValue(reply.type(), reply.isNil(), reply.content(), sorted);
  }
}
