package dev.redoubt.it.compat;

import dev.redoubt.it.compat.Checks.Check;
import dev.redoubt.protocol.resp.RespValue;
import java.util.ArrayList;
import java.util.List;

/**
 * Judges each element of {@code EXEC}'s reply as if its command had run alone: Redis queues the
 * questions of that command's {@link Check} in its place.
 */
final class QueuedChecks {
  private QueuedChecks() {}

  static boolean isQueued(RespValue reply) {
    return reply.type() == '+' && reply.content().equals("QUEUED");
  }

  /** A check for each of the requests. */
  static List<Check> of(List<Request> requests, List<RespValue> replies) {
    List<Check> checks = new ArrayList<>();
    List<Integer> queued = new ArrayList<>();
    for (int i = 0; i < requests.size(); i++) {
      RespValue reply = replies.get(i);
      Check check = Checks.of(requests.get(i), reply);
      if (isQueued(reply)) {
        queued.add(i);
      } else if (requests.get(i).name().equals("EXEC") && !reply.elements().isEmpty()) {
        List<Check> inner = new ArrayList<>();
        for (RespValue element : reply.elements()) {
          int index = queued.get(queued.size() - reply.elements().size() + inner.size());
          inner.add(Checks.of(requests.get(index), element));
          checks.set(index, queuing(inner.getLast()));
        }
        check = executing(inner);
      }
      checks.add(check);
    }
    return checks;
  }

  private static Check queuing(Check check) {
    return new Check(
        check.questions(), answers -> answers.stream().allMatch(QueuedChecks::isQueued));
  }

  private static Check executing(List<Check> inner) {
    return new Check(
        List.of(Request.of("EXEC")),
        answers -> {
          List<RespValue> left = answers.getFirst().elements();
          for (Check check : inner) {
            int asked = check.questions().size();
            if (left.size() < asked || !check.agrees().test(left.subList(0, asked))) {
              return false;
            }
            left = left.subList(asked, left.size());
          }
          return left.isEmpty();
        });
  }
}
