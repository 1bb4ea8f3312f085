package dev.redoubt.server.command.sortedset;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.SortedSetValue;

/** How the members of sorted sets are listed in replies. */
final class SortedSetReplies {
  private SortedSetReplies() {}

  static void member(Reply reply, Slice member, double score, boolean withScore) {
    if (withScore) {
      reply.pair();
      reply.bulk(member);
      reply.real(score);
    } else {
      reply.bulk(member);
    }
  }

  /** Lists the members whose ranks are at least {@code from} and less than {@code to}. */
  static void range(
      Reply reply, SortedSetValue set, int from, int to, boolean descending, boolean withScores) {
    if (withScores) {
      reply.pairs(to - from);
    } else {
      reply.array(to - from);
    }
    SortedSetValue.Cursor cursor = set.cursor();
    for (int i = 0; i < to - from; i++) {
      cursor.moveTo(descending ? to - 1 - i : from + i);
      member(reply, cursor.member(), cursor.score(), withScores);
    }
  }
}
