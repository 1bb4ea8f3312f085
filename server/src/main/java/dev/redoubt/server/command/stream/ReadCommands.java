package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.BLOCKING;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Wait;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.RangeCursor;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;

/** Reading what comes after an ID in several streams, alone or in a group, and waiting for it. */
final class ReadCommands {
  /** Writes the array of entries of the request's nth stream, or nothing if it has none to give. */
  private interface Source {
    void write(int nth, Entry key);
  }

  private ReadCommands() {}

  static void declare(CommandFamily streams) {
    String limits = "[COUNT count] [BLOCK milliseconds]";
    streams
        .read(
            "XREAD %s STREAMS key... id...".formatted(limits),
            "Gives the entries after an ID in each stream, or waits for one.")
        .flags(BLOCKING)
        .halfKeysAfter("STREAMS", 1, READ)
        .runs(ReadCommands::read);
    streams
        .write(
            "XREADGROUP GROUP group consumer %s [CLAIM min-idle-time] [NOACK] STREAMS key... id..."
                .formatted(limits),
            "Gives a consumer new entries, idle ones or its own history, or waits.")
        .flags(BLOCKING)
        .halfKeysAfter("STREAMS", 4, READ)
        .event(Event.NONE)
        .runs(ReadCommands::readInGroup);
  }

  private static void read(Call call) {
    ReadOptions options = new ReadOptions(call, false);
    StreamId[] positions = new StreamId[options.streams];
    for (int nth = 0; nth < options.streams; nth++) {
      StreamValue stream = call.key(options.firstKey + nth).asStream();
      positions[nth] = position(stream, call.arg(options.idWord(nth)));
    }
    readAfter(call, options, positions);
  }

  private static StreamId position(StreamValue stream, Slice word) {
    if (Ids.isSign(word, '>')) {
      throw new CommandException(
          "ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group>"
              + " <consumer> option.");
    }
    if (Ids.isSign(word, '+')) {
      return stream.length() == 0 ? StreamId.MIN : stream.lastLiveId().previous();
    }
    return Ids.isSign(word, '$') ? stream.lastId() : Ids.exact(word);
  }

  /** While the client waits, {@code $} keeps the meaning that it had at first. */
  private static void readAfter(Call call, ReadOptions options, StreamId[] positions) {
    Source source =
        (nth, key) -> {
          StreamValue stream = key.asStream();
          Slice word = call.arg(options.idWord(nth));
          StreamId after = Ids.isSign(word, '+') ? position(stream, word) : positions[nth];
          if (after.isBefore(stream.lastId())) {
            RangeCursor range = stream.forwards(after.next(), StreamId.MAX);
            Replies.entriesIfAny(call.reply(), range, options.count);
          }
        };
    if (!answer(call, options, source)) {
      await(call, options, false, again -> readAfter(again, options, positions));
    }
  }

  private static void readInGroup(Call call) {
    ReadOptions options = new ReadOptions(call, true);
    for (int nth = 0; nth < options.streams; nth++) {
      group(call, options, call.key(options.firstKey + nth));
      checkIdInGroup(call.arg(options.idWord(nth)));
    }
    GroupRead read = new GroupRead(call, options);
    if (!answer(call, options, (nth, key) -> read.write(nth, key, group(call, options, key)))) {
      await(call, options, true, call.command().handler());
      if (read.millisUntilClaim() < Long.MAX_VALUE) {
        call.engine().blocking().retryLater(call, read.millisUntilClaim());
      }
    }
  }

  private static Group group(Call call, ReadOptions options, Entry key) {
    Slice name = call.arg(options.groupWord);
    Group group = key.asStream().groups().find(name);
    if (group == null) {
      throw Lookups.noKeyOrGroup(key.key(), name, " in XREADGROUP with GROUP option");
    }
    return group;
  }

  private static void checkIdInGroup(Slice word) {
    if (Ids.isSign(word, '$') || Ids.isSign(word, '+')) {
      throw new CommandException(
          ("ERR The %1$s ID is meaningless in the context of XREADGROUP: you want to read the"
                  + " history of this consumer by specifying a proper ID, or use the > ID to get"
                  + " new messages. The %1$s ID would just return an empty result set.")
              .formatted(word.toCString()));
    }
    if (!Ids.isSign(word, '>')) {
      Ids.exact(word);
    }
  }

  /** Replies with the streams that have something to give, and says whether any had. */
  private static boolean answer(Call call, ReadOptions options, Source source) {
    Reply reply = call.reply();
    long start = reply.mark();
    int answered = 0;
    for (int nth = 0; nth < options.streams; nth++) {
      Slice key = call.arg(options.firstKey + nth);
      long before = reply.mark();
      if (!reply.isResp3()) {
        reply.array(2);
      }
      reply.bulk(key);
      long entries = reply.mark();
      // Opened afresh, since a write ends the life of other entries on a key that is named twice.
      source.write(nth, call.key(options.firstKey + nth));
      if (reply.mark() == entries) {
        reply.discardFrom(before);
      } else {
        answered++;
      }
    }
    if (answered > 0) {
      long header = reply.mark();
      if (reply.isResp3()) {
        reply.map(answered);
      } else {
        reply.array(answered);
      }
      reply.moveBefore(start, header);
    }
    return answered > 0;
  }

  private static void await(
      Call call, ReadOptions options, boolean wakesOnLoss, Command.Handler retry) {
    if (options.timeoutMillis == ReadOptions.NOT_GIVEN) {
      call.reply().nilArray();
      return;
    }
    int first = options.firstKey;
    int end = first + options.streams;
    // What a consumer can claim depends on how idle it wants the entries to be.
    int team = options.claimAfterMillis == ReadOptions.NOT_GIVEN ? options.groupWord : Wait.NO_TEAM;
    Wait wait =
        new Wait(ValueType.STREAM, first, end, options.timeoutMillis, wakesOnLoss, team, retry);
    call.engine().blocking().block(call, wait);
  }
}
