package dev.redoubt.server.command.set;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.MemberBatch;
import dev.redoubt.server.storage.MemberPool;
import dev.redoubt.server.storage.SetValue;

/** How the members of sets are listed in replies. */
final class SetReplies {
  private final MemberBatch batch = new MemberBatch();

  void list(Reply reply, SetValue set) {
    reply.set(set.size());
    for (batch.open(set.members()); batch.next(); ) {
      members(reply, batch);
    }
  }

  static void list(Reply reply, MemberPool members) {
    reply.set(members.size());
    for (int i = 0; i < members.size(); i++) {
      reply.bulk(members.member(i));
    }
  }

  /** Without a header. */
  static void members(Reply reply, MemberBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      reply.bulk(batch.member(i));
    }
  }
}
