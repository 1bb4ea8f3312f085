package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;

/** Declares every command on streams, and holds those that look at a stream as a whole. */
public final class StreamCommands {
  private StreamCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily streams = table.family("stream", Category.STREAM);
    AddCommands.declare(streams);
    DeleteCommands.declare(streams);
    ReadCommands.declare(streams);
    PendingCommands.declare(streams);
    ClaimCommands.declare(streams);
    CommandFamily parents = table.family("stream");
    parents.command("XGROUP", "Manages consumer groups.").hasSubcommands();
    GroupCommands.declare(streams);
    parents.command("XINFO", "Describes a stream, its groups or its consumers.").hasSubcommands();
    InfoCommands.declare(streams);
    streams
        .read("XLEN key", "Counts the entries of a stream.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asStream().length()));
    streams
        .read("XRANGE key start end [COUNT count]", "Gives the entries between two IDs.")
        .key(READ)
        .runs(call -> range(call, false));
    streams
        .read("XREVRANGE key end start [COUNT count]", "As XRANGE, but newest first.")
        .key(READ)
        .runs(call -> range(call, true));
    streams
        .write(
            "XSETID key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]",
            "Sets what a stream remembers of its past.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .runs(StreamCommands::setId);
  }

  private static void range(Call call, boolean backwards) {
    StreamId start = Ids.start(call.arg(backwards ? 3 : 2));
    StreamId end = Ids.end(call.arg(backwards ? 2 : 3));
    long count = Long.MAX_VALUE;
    for (int i = 4; i < call.count(); i += 2) {
      if (!call.arg(i).is("COUNT")) {
        throw CommandException.syntax();
      }
      count = call.integer(i + 1);
    }
    StreamValue stream = call.key(1).asStream();
    if (stream.exists() && count <= 0) {
      call.reply().nilArray();
    } else {
      RangeCursor range = backwards ? stream.backwards(end, start) : stream.forwards(start, end);
      Replies.entries(call.reply(), range, count);
    }
  }

  private static void setId(Call call) {
    StreamId lastId = Ids.exact(call.arg(2));
    StreamId maxDeleted = StreamId.MIN;
    long added = -1;
    for (int i = 3; i < call.count(); i += 2) {
      if (call.arg(i).is("ENTRIESADDED")) {
        added = call.integer(i + 1);
        if (added < 0) {
          throw new CommandException("ERR entries_added must be positive");
        }
      } else if (call.arg(i).is("MAXDELETEDID")) {
        maxDeleted = Ids.exact(call.arg(i + 1));
        requireNotBefore(lastId, maxDeleted, "the provided max_deleted_entry_id");
      } else {
        throw CommandException.syntax();
      }
    }
    StreamValue stream = Lookups.existing(call, 1);
    requireNotBefore(lastId, stream.maxDeletedId(), "current max_deleted_entry_id");
    requireNotBefore(lastId, stream.lastLiveId(), "the target stream top item");
    if (added >= 0 && added < stream.length()) {
      throw new CommandException(
          "ERR The entries_added specified in XSETID is smaller than the target stream length");
    }
    stream.setHistory(
        lastId,
        maxDeleted.isMin() ? stream.maxDeletedId() : maxDeleted,
        added < 0 ? stream.entriesAdded() : added);
    call.reply().ok();
  }

  private static void requireNotBefore(StreamId id, StreamId least, String what) {
    if (id.isBefore(least)) {
      throw new CommandException("ERR The ID specified in XSETID is smaller than " + what);
    }
  }
}
