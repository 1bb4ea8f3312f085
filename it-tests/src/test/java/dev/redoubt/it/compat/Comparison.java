package dev.redoubt.it.compat;

import dev.redoubt.it.compat.Checks.Check;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes both servers from empty through the same requests. */
final class Comparison implements Closeable {
  private final int protocol;
  private final Session ours;
  private final Session redis;
  private final List<Request> history = new ArrayList<>();

  Comparison(Server ours, Server redis, int protocol) throws IOException {
    this.protocol = protocol;
    this.ours = new Session(ours, protocol);
    this.redis = new Session(redis, protocol);
  }

  /** We answer first, so that Redis can be made to follow our random choices. */
  Optional<Difference> run(List<Request> requests) throws IOException {
    List<RespValue> replies = ours.call(requests);
    List<Check> checks = QueuedChecks.of(requests, replies);
    List<RespValue> answers =
        redis.call(checks.stream().flatMap(check -> check.questions().stream()).toList());
    int asked = 0;
    for (int i = 0; i < requests.size(); i++) {
      history.add(requests.get(i));
      Check check = checks.get(i);
      List<RespValue> own = answers.subList(asked, asked + check.questions().size());
      asked += own.size();
      if (!check.agrees().test(own)) {
        return Optional.of(new Difference(protocol, List.copyOf(history), replies.get(i), own));
      }
    }
    return Optional.empty();
  }

  Optional<Difference> audit() throws IOException {
    return run(Audit.of(redis));
  }

  @Override
  public void close() throws IOException {
    ours.close();
    redis.close();
  }
}
