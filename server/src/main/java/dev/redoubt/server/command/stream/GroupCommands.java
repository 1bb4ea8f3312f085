package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.Groups;
import dev.redoubt.server.storage.stream.StreamConsumer;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;

/** The subcommands of {@code XGROUP}. */
final class GroupCommands {
  private static final int ID_WORD = 4;
  private static final int MOST_CREATE_WORDS = 8;
  private static final int MOST_SETID_WORDS = 7;

  private record Options(boolean makesStream, long entriesRead, int entriesReadWord) {}

  private GroupCommands() {}

  static void declare(CommandFamily streams) {
    streams
        .write(
            "XGROUP|CREATE key group <id|$> [MKSTREAM] [ENTRIESREAD entries-read]",
            "Makes a group that will read what comes after an ID.")
        .flags(DENYOOM)
        .key(INSERT)
        .runs(GroupCommands::create);
    streams
        .write(
            "XGROUP|SETID key group <id|$> [ENTRIESREAD entries-read]",
            "Moves a group to another place in its stream.")
        .key(UPDATE)
        .runs(GroupCommands::setId);
    streams
        .write("XGROUP|DESTROY key group", "Deletes a group.")
        .key(DELETE)
        .runs(GroupCommands::destroy);
    streams
        .write("XGROUP|CREATECONSUMER key group consumer", "Adds a consumer to a group.")
        .flags(DENYOOM)
        .key(INSERT)
        .runs(GroupCommands::createConsumer);
    streams
        .write(
            "XGROUP|DELCONSUMER key group consumer",
            "Deletes a consumer, and forgets what it has pending.")
        .key(DELETE)
        .runs(GroupCommands::deleteConsumer);
    Help.declare(streams, "XGROUP");
  }

  private static void create(Call call) {
    Options options = options(call, true);
    StreamValue stream = options.makesStream ? call.key(2).asStream() : existing(call);
    if (call.count() > MOST_CREATE_WORDS) {
      throw Lookups.badSubcommand(call, "XGROUP");
    }
    Slice word = call.arg(ID_WORD);
    StreamId position = Ids.isSign(word, '$') ? stream.lastId() : Ids.exact(word);
    if (stream.groups().find(call.arg(3)) != null) {
      throw new CommandException("BUSYGROUP Consumer Group name already exists");
    }
    stream.create();
    stream.groups().add(call.arg(3), position, entriesRead(call, options, stream));
    call.reply().ok();
  }

  private static void setId(Call call) {
    Options options = options(call, false);
    StreamValue stream = existing(call);
    Group group = Lookups.groupOfSubcommand(call, stream);
    if (call.count() > MOST_SETID_WORDS) {
      throw Lookups.badSubcommand(call, "XGROUP");
    }
    Slice word = call.arg(ID_WORD);
    StreamId position = Ids.isSign(word, '$') ? stream.lastId() : Ids.orExtreme(word, 0);
    group.setPosition(position, entriesRead(call, options, stream));
    call.reply().ok();
  }

  private static void destroy(Call call) {
    Groups groups = existing(call).groups();
    Group group = groups.find(call.arg(3));
    if (group != null) {
      groups.delete(group);
    }
    call.reply().flag(group != null);
  }

  private static void createConsumer(Call call) {
    Group group = Lookups.groupOfSubcommand(call, existing(call));
    boolean isNew = group.findConsumer(call.arg(4)) == null;
    if (isNew) {
      group.addConsumer(call.arg(4), call.now(), StreamConsumer.NEVER);
    }
    call.reply().flag(isNew);
  }

  private static void deleteConsumer(Call call) {
    Group group = Lookups.groupOfSubcommand(call, existing(call));
    StreamConsumer consumer = group.findConsumer(call.arg(4));
    call.reply().integer(consumer == null ? 0 : group.pendingOf(consumer).size());
    if (consumer != null) {
      group.deleteConsumer(consumer);
    }
  }

  private static Options options(Call call, boolean creates) {
    boolean makesStream = false;
    long entriesRead = Group.UNKNOWN;
    int entriesReadWord = 0;
    for (int i = ID_WORD + 1; i < call.count(); i++) {
      if (creates && call.arg(i).is("MKSTREAM")) {
        makesStream = true;
      } else if (call.arg(i).is("ENTRIESREAD") && i + 1 < call.count()) {
        entriesReadWord = ++i;
        entriesRead = call.integer(entriesReadWord);
        if (entriesRead < Group.UNKNOWN) {
          throw new CommandException("ERR value for ENTRIESREAD must be positive or -1");
        }
      } else {
        throw Lookups.badSubcommand(call, "XGROUP");
      }
    }
    return new Options(makesStream, entriesRead, entriesReadWord);
  }

  /**
   * A client cannot say that a group has read more than was ever there. Reading can still take the
   * count past that, so the log has the outcome and a replica takes it as it is.
   */
  private static long entriesRead(Call call, Options options, StreamValue stream) {
    if (options.entriesRead == Group.UNKNOWN
        || Long.compareUnsigned(options.entriesRead, stream.entriesAdded()) <= 0
        || call.client().kind() == Client.Kind.PRIMARY) {
      return options.entriesRead;
    }
    Effect effect = call.logAs(Delivery.XGROUP);
    for (int i = 1; i < call.count(); i++) {
      if (i == options.entriesReadWord) {
        effect.add(stream.entriesAdded());
      } else {
        effect.add(call.arg(i));
      }
    }
    return stream.entriesAdded();
  }

  private static StreamValue existing(Call call) {
    StreamValue stream = call.key(2).asStream();
    if (!stream.exists()) {
      throw new CommandException(
          "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want"
              + " to use the MKSTREAM option to create an empty stream automatically.");
    }
    return stream;
  }
}
