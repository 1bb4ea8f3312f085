package dev.redoubt.it.compat;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.RespValue;
import java.util.List;

/** Requests that start from an empty server, and to the last of which we answer unlike Redis. */
record Difference(int protocol, List<Request> requests, RespValue ours, List<RespValue> redis) {
  private static final int SHOWN_REPLY_CHARS = 600;

  String command() {
    return requests.getLast().name();
  }

  /** The requests are written as in a transcript, ready to be pasted into one. */
  @Override
  public String toString() {
    return "%s%n  ours (RESP%d): %s%n  Redis:        %s%n"
        .formatted(
            requests.stream().map(request -> "> " + request).collect(joining("\n")),
            protocol,
            show(ours),
            redis.stream().map(Difference::show).collect(joining("\n  then:         ")));
  }

  private static String show(RespValue reply) {
    return Ascii.truncate(Notation.of(reply), SHOWN_REPLY_CHARS, "...");
  }
}
