package dev.redoubt.benchmark.workload;

import static dev.redoubt.benchmark.workload.Workload.Trait.MESSAGES;
import static dev.redoubt.benchmark.workload.Workload.Trait.MISSES;

import java.util.List;

/** Streams, pub/sub, blocked consumers, tracking, and what other connections cost. */
final class MessagingRows {
  private static final String FIELDS = " user {8B} action {16B}";
  private static final String APPEND = "XADD jobs MAXLEN ~ 10000 *" + FIELDS;

  private static final DataSet SMALL_STREAMS =
      DataSet.over("key", 10_000).and("entry", 10).fill("XADD x:{key} 1{entry}-0" + FIELDS);
  private static final DataSet HISTORY =
      DataSet.over("entry", 100_000)
          .fill(
              "XADD history 1{entry}-0" + FIELDS,
              "XGROUP CREATE history g 0; XREADGROUP GROUP g c COUNT 1000 STREAMS history >");
  private static final DataSet JOBS =
      DataSet.over("entry", 10_000).fill("XADD jobs 1{entry}-0" + FIELDS);
  private static final DataSet GROUP = JOBS.fill("XGROUP CREATE jobs g $");

  /** A peer may write to a subscriber more slowly than it reads, and would then close it. */
  private static final DataSet UNLIMITED =
      DataSet.EMPTY.setting("client-output-buffer-limit", "pubsub 0 0 0");

  private static final DataSet CACHED = DataSet.over("key", 10_000).fill("SET key:{key} {32B}");

  static final List<Workload> ALL =
      List.of(
          SMALL_STREAMS.row(
              "stream-small-add-read",
              "XADD x:{key} MAXLEN 10 *" + FIELDS,
              "XREVRANGE x:{key} + - COUNT 1"),
          HISTORY.row("stream-large-range-100", "XRANGE history 1{entry} + COUNT 100").depth(2),
          HISTORY
              .row("stream-read-10", "XREAD COUNT 10 STREAMS history 1{entry}")
              .depth(16)
              .with(MISSES),
          HISTORY
              .row(
                  "stream-group-claim",
                  "XAUTOCLAIM history g c{0..9} 0 0 COUNT 10",
                  "XPENDING history g - + 10")
              .depth(8),
          // To acknowledge an entry it must choose the ID, and only one connection keeps IDs in
          // order.
          GROUP
              .row(
                  "stream-group-read-ack",
                  "XADD jobs MAXLEN ~ 10000 1{next}-0"
                      + FIELDS
                      + "; XREADGROUP GROUP g c COUNT 1 STREAMS jobs >; XACK jobs g 1{=next}-0")
              .connections(1)
              .depth(512),
          // A producer awaits an answer, so it cannot outrun the consumers, who are mostly blocked.
          GROUP
              .row("blocked-stream-consumers", APPEND + "; BRPOP done 0")
              .depth(1)
              .servedBy(
                  100,
                  "XREADGROUP GROUP g c{0..9} NOACK COUNT 1 BLOCK 0 STREAMS jobs >; LPUSH done 1"),
          JOBS.row("stream-large-add", APPEND),
          DataSet.EMPTY
              .row("blocked-list-consumers", "LPUSH work {32B}; BRPOP done 0")
              .depth(1)
              .servedBy(100, "BRPOP work 0; LPUSH done 1"),
          UNLIMITED.row("publish-to-1", "PUBLISH news {32B}").heardBy(1, "SUBSCRIBE news"),
          DataSet.EMPTY
              .row("publish-to-100", "PUBLISH news {32B}")
              .connections(4)
              .heardBy(100, "SUBSCRIBE news"),
          DataSet.EMPTY
              .row("publish-to-10-patterns", "PUBLISH news.{0..9} {32B}")
              .depth(16)
              .heardBy(10, "PSUBSCRIBE news.*"),
          CACHED
              .row("tracking", "GET key:{key}; ".repeat(9) + "SET key:{key} {32B}")
              .depth(4)
              .greeting("HELLO 3; CLIENT TRACKING ON")
              .with(MESSAGES),
          CACHED
              .row("tracking-broadcast-to-100", "SET key:{key} {32B}")
              .depth(16)
              .amongIdle(100, "HELLO 3; CLIENT TRACKING ON BCAST")
              .with(MESSAGES),
          DataSet.EMPTY.row("info-among-1000", "INFO").heavy().amongIdle(1000, "PING"));

  private MessagingRows() {}
}
