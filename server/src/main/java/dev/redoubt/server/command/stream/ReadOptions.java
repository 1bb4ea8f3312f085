package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Timeouts;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Wait;

/** What {@code XREAD} or {@code XREADGROUP} asks for. Arguments are known by their positions. */
final class ReadOptions {
  static final long NOT_GIVEN = -1;

  /** The most entries from each stream. */
  long count = Long.MAX_VALUE;

  long timeoutMillis = NOT_GIVEN;
  long claimAfterMillis = NOT_GIVEN;
  boolean needsAcknowledgement = true;

  /** The consumer's name follows the group's. */
  int groupWord = Wait.NO_TEAM;

  int firstKey;
  int streams;

  ReadOptions(Call call, boolean inGroup) {
    for (int i = 1; firstKey == 0; ) {
      i += read(call, i, inGroup);
    }
    if (inGroup && groupWord == Wait.NO_TEAM) {
      throw new CommandException("ERR Missing GROUP option for XREADGROUP");
    }
  }

  int idWord(int stream) {
    return firstKey + streams + stream;
  }

  /** Returns how many words the option has. */
  private int read(Call call, int at, boolean inGroup) {
    Slice word = call.arg(at);
    int following = call.count() - at - 1;
    if (word.is("NOACK")) {
      requireGroup(inGroup, "NOACK");
      needsAcknowledgement = false;
      return 1;
    }
    if (word.is("GROUP") && following >= 2) {
      requireGroup(inGroup, "GROUP");
      groupWord = at + 1;
      return 3;
    }
    if (following == 0) {
      throw CommandException.syntax();
    } else if (word.is("BLOCK")) {
      timeoutMillis = Timeouts.fromMillis(call, at + 1);
    } else if (word.is("COUNT")) {
      long asked = call.integer(at + 1);
      count = asked > 0 ? asked : Long.MAX_VALUE;
    } else if (word.is("CLAIM")) {
      requireGroup(inGroup, "CLAIM");
      claimAfterMillis =
          Lookups.integer(call, at + 1, "ERR min-idle-time is not an integer or out of range");
      if (claimAfterMillis < 0) {
        throw new CommandException("ERR min-idle-time must be a positive integer");
      }
    } else if (word.is("STREAMS")) {
      if (following % 2 != 0) {
        throw new CommandException(
            "ERR Unbalanced '%s' list of streams: for each stream key an ID%s must be specified."
                .formatted(call.command().name(), inGroup ? " or '>'" : ", '+', or '$'"));
      }
      firstKey = at + 1;
      streams = following / 2;
    } else {
      throw CommandException.syntax();
    }
    return 2;
  }

  private static void requireGroup(boolean inGroup, String option) {
    if (!inGroup) {
      throw new CommandException(
          "ERR The %s option is only supported by XREADGROUP. You called XREAD instead."
              .formatted(option));
    }
  }
}
