package dev.redoubt.server.command.transfer;

import static dev.redoubt.server.declaration.KeyUse.TAKE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code MIGRATE}. It keeps the engine while it talks, so that no client sees a key in
 * both places or in neither. Each wait for the other server is bounded by the timeout.
 */
final class MigrateCommand {
  private static final int KEY = 3;
  private static final int FIRST_OPTION = 6;
  private static final long DEFAULT_TIMEOUT_MILLIS = 1000;

  private final Call call;
  private final List<Entry> entries = new ArrayList<>();
  private List<Slice> credentials = List.of();
  private boolean copy;
  private boolean replace;
  private int firstKey = KEY;
  private int endOfKeys = KEY + 1;

  /** The first error that the other server gave. */
  private @Nullable String refusal;

  private MigrateCommand(Call call) {
    this.call = call;
  }

  static void declare(CommandFamily keys, Targets targets) {
    keys.write(
            "MIGRATE host port key destination-db timeout [COPY] [REPLACE]"
                + " [AUTH password|AUTH2 username password] [KEYS key...]",
            "Moves keys to another server.")
        .categories(Category.DANGEROUS)
        .skip(2)
        .key(TAKE)
        .keysAfter("KEYS", FIRST_OPTION, TAKE)
        .runs(call -> new MigrateCommand(call).run(targets));
  }

  private void run(Targets targets) {
    readOptions();
    long timeout = call.integer(5);
    long database = call.integer(4);
    openKeys();
    if (entries.isEmpty()) {
      call.reply().status("NOKEY");
      return;
    }
    Reply requests = new Reply();
    String stage = "writing to";
    try {
      writeRequests(requests, database);
      Target target = targets.take(call, timeout > 0 ? timeout : DEFAULT_TIMEOUT_MILLIS);
      try {
        target.send(requests.buffer());
        stage = "reading to";
        readReplies(target);
      } catch (IOException e) {
        target.close();
        throw e;
      }
      targets.keep(call, target);
      if (refusal == null) {
        call.reply().ok();
      } else {
        fail("ERR Target instance replied with error: " + refusal);
      }
    } catch (IOException _) {
      fail("IOERR error or timeout " + stage + " target instance");
    } finally {
      requests.buffer().release();
    }
  }

  /** Nothing is thrown, because some of the keys may have moved. */
  private void fail(String error) {
    call.engine().stats().errorReplies++;
    call.reply().error(error);
  }

  private void readOptions() {
    for (int i = FIRST_OPTION; i < call.count() && firstKey == KEY; i++) {
      Slice option = call.arg(i);
      if (option.is("COPY")) {
        copy = true;
      } else if (option.is("REPLACE")) {
        replace = true;
      } else if (option.is("AUTH")) {
        credentials = List.of(call.arg(++i));
      } else if (option.is("AUTH2")) {
        credentials = List.of(call.arg(i + 1), call.arg(i + 2));
        i += 2;
      } else if (!option.is("KEYS")) {
        throw CommandException.syntax();
      } else if (call.arg(KEY).length() > 0) {
        throw new CommandException(
            "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string");
      } else {
        firstKey = i + 1;
        endOfKeys = call.count();
      }
    }
  }

  /** A key that is named twice moves once. */
  private void openKeys() {
    Set<Slice> seen = new TreeSet<>(Slice::compareWith);
    for (int i = firstKey; i < endOfKeys; i++) {
      if (seen.add(call.arg(i))) {
        Entry entry = call.key(i);
        if (entry.exists()) {
          entries.add(entry);
        }
      }
    }
  }

  private void writeRequests(Reply requests, long database) {
    if (!credentials.isEmpty()) {
      requests.array(1 + credentials.size());
      requests.bulk("AUTH");
      credentials.forEach(requests::bulk);
    }
    requests.array(2);
    requests.bulk("SELECT");
    requests.bulk(database);
    for (Entry entry : entries) {
      requests.array(replace ? 5 : 4);
      requests.bulk(DumpCommands.RESTORE);
      requests.bulk(entry.key());
      requests.bulk(
          entry.deadline() == Entry.NEVER ? 0 : Math.max(1, entry.deadline() - call.now()));
      DumpCommands.writePayload(call, entry, requests);
      if (replace) {
        requests.bulk(DumpCommands.REPLACE);
      }
    }
  }

  private void readReplies(Target target) throws IOException {
    boolean admitted = credentials.isEmpty() || isAccepted(target);
    admitted &= isAccepted(target);
    Effect deletion = call.logAs(DumpCommands.DEL);
    for (Entry entry : entries) {
      if (isAccepted(target) && admitted && !copy) {
        entry.delete();
        deletion.add(entry.key());
      }
    }
  }

  private boolean isAccepted(Target target) throws IOException {
    String line = target.readLine();
    if (line.equals("+OK")) {
      return true;
    }
    if (!line.startsWith("-")) {
      throw new IOException("The reply is not that of a Redis-compatible server");
    }
    if (refusal == null) {
      refusal = line.substring(1);
    }
    return false;
  }
}
