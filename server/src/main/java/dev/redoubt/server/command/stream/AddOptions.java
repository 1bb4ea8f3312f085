package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.Trim;
import org.jspecify.annotations.Nullable;

/** The options of {@code XTRIM}, and those of {@code XADD} up to its ID. */
final class AddOptions {
  /** Unless told otherwise, approximate trimming removes about this many pages at once. */
  private static final long DEFAULT_LIMIT_PAGES = 100;

  private static final long DEFAULT_LIMIT_OF_UNCOUNTED_PAGES = 10_000;
  private static final long MAX_DEFAULT_LIMIT = 1_000_000;
  private static final long NOT_GIVEN = -1;

  /** Where the options end. */
  int idWord;

  boolean makesStream = true;
  private long maxLength = NOT_GIVEN;
  private @Nullable StreamId minId;
  private boolean approximate;
  private long limit = NOT_GIVEN;
  private @Nullable References references;

  /** Reads up to the first word that is no option. */
  AddOptions(Call call, boolean adds) {
    int at = 2;
    for (int words; at < call.count() && (words = read(call, at, adds)) > 0; ) {
      at += words;
    }
    idWord = at;
  }

  /** Returns how many words the option has, or 0 if there is none here. */
  private int read(Call call, int at, boolean adds) {
    Slice word = call.arg(at);
    boolean hasValue = at + 1 < call.count();
    if (hasValue && (word.is("MAXLEN") || word.is("MINID"))) {
      return readThreshold(call, at);
    }
    if (hasValue && word.is("LIMIT")) {
      limit = notNegative(call, at + 1, "LIMIT");
      return 2;
    }
    if (references == null && (references = Lookups.references(word)) != null) {
      return 1;
    }
    if (adds && word.is("NOMKSTREAM")) {
      makesStream = false;
      return 1;
    }
    if (adds && hasValue && (word.is("IDMP") || word.is("IDMPAUTO"))) {
      throw new CommandException("ERR Redoubt does not support idempotent stream producers");
    }
    return 0;
  }

  private int readThreshold(Call call, int at) {
    if (trims()) {
      throw new CommandException(
          "ERR syntax error, MAXLEN and MINID options at the same time are not compatible");
    }
    Slice next = call.arg(at + 1);
    boolean signed = at + 2 < call.count() && (Ids.isSign(next, '~') || Ids.isSign(next, '='));
    approximate = signed && Ids.isSign(next, '~');
    int words = signed ? 3 : 2;
    if (call.arg(at).is("MAXLEN")) {
      maxLength = notNegative(call, at + words - 1, "MAXLEN");
    } else {
      minId = Ids.exact(call.arg(at + words - 1));
    }
    return words;
  }

  private static long notNegative(Call call, int word, String option) {
    long value = call.integer(word);
    if (value < 0) {
      throw new CommandException("ERR The " + option + " argument must be >= 0.");
    }
    return value;
  }

  private boolean trims() {
    return maxLength != NOT_GIVEN || minId != null;
  }

  /** Checks that the options agree. Null if they ask for no trimming. */
  @Nullable Trim trim(Call call, boolean required) {
    if (limit > 0 && !trims()) {
      throw new CommandException(
          "ERR syntax error, LIMIT cannot be used without specifying a trimming strategy");
    }
    if (required && !trims()) {
      throw new CommandException("ERR syntax error, XTRIM must be called with a trimming strategy");
    }
    // Redis logs approximate trimming as exact, but leaves the limit in.
    boolean fromPrimary = call.client().kind() == Client.Kind.PRIMARY;
    if (limit != NOT_GIVEN && !approximate && !fromPrimary) {
      throw new CommandException(
          "ERR syntax error, LIMIT cannot be used without the special ~ option");
    }
    if (!trims()) {
      return null;
    }
    return new Trim(
        maxLength,
        minId,
        approximate,
        !approximate ? 0 : limit == NOT_GIVEN ? defaultLimit(call) : limit,
        references == null ? References.KEEPREF : references);
  }

  private static long defaultLimit(Call call) {
    long perPage = Math.min(call.keyspace().limits().streamNodeMaxEntries, MAX_DEFAULT_LIMIT);
    return perPage == 0
        ? DEFAULT_LIMIT_OF_UNCOUNTED_PAGES
        : Math.min(DEFAULT_LIMIT_PAGES * perPage, MAX_DEFAULT_LIMIT);
  }
}
