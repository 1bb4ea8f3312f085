package dev.redoubt.server.command.sortedset;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.MemberPool;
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
    begin(reply, to - from, withScores);
    SortedSetValue.Cursor cursor = set.cursor();
    for (int i = 0; i < to - from; i++) {
      cursor.moveTo(descending ? to - 1 - i : from + i);
      member(reply, cursor.member(), cursor.score(), withScores);
    }
  }

  static void all(Reply reply, MemberPool members, boolean withScores) {
    begin(reply, members.size(), withScores);
    for (int i = 0; i < members.size(); i++) {
      member(reply, members.member(i), members.score(i), withScores);
    }
  }

  private static void begin(Reply reply, int members, boolean withScores) {
    if (withScores) {
      reply.pairs(members);
    } else {
      reply.array(members);
    }
  }
}
