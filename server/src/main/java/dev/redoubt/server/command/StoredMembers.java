package dev.redoubt.server.command;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.SortedSetValue;

/** Logs a computed sorted set by its members, for readers that may not compute the same. */
public final class StoredMembers {
  private static final Slice DEL = Slice.constant("DEL");
  private static final Slice ZADD = Slice.constant("ZADD");

  /** Keeps each command far below the most words that a request may have. */
  private static final int MEMBERS_PER_COMMAND = 1024;

  private StoredMembers() {}

  /** Call it before the members are stored, since it may refuse. */
  public static void log(Call call, Slice key, SortedSetValue members) {
    RequestLimits.checkCopy(
        call, () -> RequestLimits.bytesToLog(call, members.footprintBytes(0, members.size())));
    Effect effect = call.logAs(DEL).add(key);
    SortedSetValue.Cursor cursor = members.cursor();
    for (int rank = 0; rank < members.size(); rank++) {
      if (rank % MEMBERS_PER_COMMAND == 0) {
        effect = call.logAs(ZADD).add(key);
      }
      cursor.moveTo(rank);
      effect.addScore(cursor.score()).add(cursor.member());
    }
  }
}
