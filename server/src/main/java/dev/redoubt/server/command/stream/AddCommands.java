package dev.redoubt.server.command.stream;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import dev.redoubt.server.storage.stream.Trim;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adding at a stream's end and trimming its start. */
final class AddCommands {
  private static final Slice XADD = Slice.constant("XADD");
  private static final Event ADDED = new Event("xadd", EventClass.STREAM);
  private static final Event TRIMMED = new Event("xtrim", EventClass.STREAM);

  private AddCommands() {}

  static void declare(CommandFamily streams) {
    String trim = "<MAXLEN|MINID> [=|~] threshold [LIMIT count]";
    String references = "[KEEPREF|DELREF|ACKED]";
    streams
        .write(
            "XADD key [NOMKSTREAM] %s [%s] <*|id> <field value>...".formatted(references, trim),
            "Appends an entry to a stream, and may trim it.")
        .flags(DENYOOM, FAST)
        .key(UPDATE)
        .runs(AddCommands::add);
    streams
        .write("XTRIM key %s %s".formatted(trim, references), "Removes a stream's oldest entries.")
        .key(DELETE)
        .runs(AddCommands::trim);
  }

  private static void add(Call call) {
    AddOptions options = new AddOptions(call, true);
    int firstField = options.idWord + 1;
    StreamId least = null;
    boolean isExact = false;
    if (options.idWord < call.count() && !Ids.isSign(call.arg(options.idWord), '*')) {
      Slice word = call.arg(options.idWord);
      isExact = !Ids.hasOpenSequence(word);
      least = isExact ? Ids.exact(word) : Ids.beforeOpenSequence(word);
    }
    Trim trim = options.trim(call, false);
    if (call.count() - firstField < 2 || (call.count() - firstField) % 2 != 0) {
      throw CommandException.wrongArity(call.command());
    }
    if (least != null && isExact && least.isMin()) {
      throw new CommandException("ERR The ID specified in XADD must be greater than 0-0");
    }
    Entry key = call.key(1);
    StreamValue stream = key.asStream();
    if (!options.makesStream && !stream.exists()) {
      call.reply().nil();
      return;
    }
    StreamId id = chooseId(stream.lastId(), least, isExact, call.now());
    if (call.args().encoded().length() > StreamValue.MAX_ENTRY_BYTES
        && call.client().kind() != Client.Kind.PRIMARY) {
      throw new CommandException("ERR Elements are too large to be stored");
    }

    List<Slice> words = call.args().from(firstField);
    stream.append(id, words);
    Replies.id(call.reply(), id);
    StreamId reached = trim == null ? null : Removal.trim(call, stream, trim);
    if (trim == null || reached == null) {
      addEntry(call.logAs(XADD).add(call.arg(1)), id, words);
      return;
    }
    call.events().add(key, ADDED);
    call.events().add(key, TRIMMED);
    Effect effect = call.logAs(XADD).add(call.arg(1));
    if (Removal.isClean(stream, trim, reached)) {
      addEntry(Removal.addLength(stream, effect), id, words);
    } else { // Apart, so that a reader that refuses the trim still gets the entry.
      addEntry(effect, id, words);
      Removal.logTrim(call, stream, trim, reached);
    }
  }

  private static void addEntry(Effect effect, StreamId id, List<Slice> words) {
    effect.addDashed(id.millis(), id.sequence());
    for (int i = 0; i < words.size(); i++) {
      effect.add(words.get(i));
    }
  }

  /** Without a {@code least} ID the clock gives one. Unless it is exact, its sequence may rise. */
  private static StreamId chooseId(
      StreamId last, @Nullable StreamId least, boolean isExact, long now) {
    if (last.isMax()) {
      throw new CommandException(
          "ERR The stream has exhausted the last possible ID, unable to add more items");
    }
    StreamId wanted = least == null ? new StreamId(now, 0) : least;
    if (last.isBefore(wanted)) {
      return wanted;
    }
    StreamId next = last.next();
    if (least != null && (isExact || next.millis() != least.millis())) {
      throw new CommandException(
          "ERR The ID specified in XADD is equal or smaller than the target stream top item");
    }
    return next;
  }

  private static void trim(Call call) {
    AddOptions options = new AddOptions(call, false);
    if (options.idWord < call.count()) {
      throw CommandException.syntax();
    }
    Trim trim = Objects.requireNonNull(options.trim(call, true));
    StreamValue stream = call.key(1).asStream();
    long before = stream.length();
    StreamId reached = Removal.trim(call, stream, trim);
    if (reached != null) {
      Removal.logTrim(call, stream, trim, reached);
    }
    call.reply().integer(before - stream.length());
  }
}
