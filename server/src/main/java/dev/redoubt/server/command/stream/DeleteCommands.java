package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE_AND_DELETE;

import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import org.jspecify.annotations.Nullable;

/** Deleting entries by their IDs. */
final class DeleteCommands {
  private static final int NOT_FOUND = -1;
  private static final int DELETED = 1;
  private static final int STILL_REFERRED_TO = 2;

  private record Options(References references, int firstId, int endId) {}

  private DeleteCommands() {}

  static void declare(CommandFamily streams) {
    String options = "[KEEPREF|DELREF|ACKED] IDS numids id...";
    streams
        .write("XDEL key id...", "Deletes entries.")
        .flags(FAST)
        .key(DELETE)
        .runs(DeleteCommands::delete);
    streams
        .write("XDELEX key " + options, "Deletes entries, minding the groups that refer to them.")
        .flags(FAST)
        .key(DELETE)
        .event("xdel")
        .runs(call -> deleteEach(call, false));
    streams
        .write("XACKDEL key group " + options, "Acknowledges entries and deletes them.")
        .flags(FAST)
        .key(UPDATE_AND_DELETE)
        .event("xdel")
        .runs(call -> deleteEach(call, true));
  }

  private static void delete(Call call) {
    StreamValue stream = call.key(1).asStream();
    long before = stream.length();
    if (stream.exists()) {
      Ids.checkAll(call, 2, call.count());
      for (int i = 2; i < call.count(); i++) {
        stream.delete(Ids.exact(call.arg(i)));
      }
    }
    call.reply().integer(before - stream.length());
  }

  private static void deleteEach(Call call, boolean acknowledges) {
    StreamValue stream = (acknowledges ? call.countRead(call.key(1)) : call.key(1)).asStream();
    Options options = options(call, acknowledges ? 3 : 2);
    Group group = acknowledges ? stream.groups().find(call.arg(2)) : null;
    boolean found = acknowledges ? group != null : stream.exists();
    if (found) {
      Ids.checkAll(call, options.firstId, options.endId);
    }
    long before = stream.length();
    call.reply().array((long) options.endId - options.firstId);
    for (int i = options.firstId; i < options.endId; i++) {
      call.reply()
          .integer(
              found
                  ? delete(call, stream, group, Ids.exact(call.arg(i)), options.references)
                  : NOT_FOUND);
    }
    if (stream.length() == before) {
      call.events().use(Event.NONE);
    }
  }

  private static int delete(
      Call call, StreamValue stream, @Nullable Group group, StreamId id, References references) {
    if (group != null && !Removal.acknowledge(call, group, id)) {
      return NOT_FOUND;
    }
    if (!Removal.letGo(call, stream, id, references)) {
      return STILL_REFERRED_TO;
    }
    return Removal.delete(call, stream, id) || group != null ? DELETED : NOT_FOUND;
  }

  private static Options options(Call call, int firstWord) {
    References references = null;
    int firstId = 0;
    int endId = 0;
    for (int i = firstWord; i < call.count(); ) {
      if (references == null && (references = Lookups.references(call.arg(i))) != null) {
        i++;
      } else if (call.arg(i).is("IDS") && i + 1 < call.count()) {
        long count =
            call.integer(i + 1, 1, Long.MAX_VALUE, "ERR Number of IDs must be a positive integer");
        firstId = i + 2;
        if (count > call.count() - firstId) {
          throw new CommandException(
              "ERR The `numids` parameter must match the number of arguments");
        }
        endId = firstId + (int) count;
        i = endId;
      } else {
        throw CommandException.syntax();
      }
    }
    if (firstId == 0) {
      throw new CommandException("ERR IDS option is required");
    }
    return new Options(references == null ? References.KEEPREF : references, firstId, endId);
  }
}
