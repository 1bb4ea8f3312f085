package dev.redoubt.server.command.key;

import static dev.redoubt.server.declaration.Category.DANGEROUS;
import static dev.redoubt.server.declaration.Flag.FAST;

import dev.redoubt.bytes.Glob;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.ScanOptions;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Commands on all the keys of a database. */
public final class DatabaseCommands {
  private DatabaseCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily keys = table.family("generic", Category.KEYSPACE);
    keys.read("KEYS pattern", "Lists all keys that match a pattern.")
        .categories(DANGEROUS)
        .runs(DatabaseCommands::keys);
    keys.read("SCAN " + ScanOptions.SYNTAX + " [TYPE type]", "Lists keys a few at a time.")
        .runs(DatabaseCommands::scan);
    keys.read("RANDOMKEY", "Picks a key at random.")
        .runs(
            call -> call.reply().bulkOrNil(call.database().randomKey(ThreadLocalRandom.current())));

    CommandFamily server = table.family("server", Category.KEYSPACE);
    server
        .read("DBSIZE", "Counts the keys of the database.")
        .flags(FAST)
        .runs(call -> call.reply().integer(call.database().size()));
    server
        .write("FLUSHDB [ASYNC|SYNC]", "Deletes all keys of the database.")
        .categories(DANGEROUS)
        .runs(
            call -> {
              flush(call, List.of(call.database()));
              call.reply().ok();
            });
    server
        .write("FLUSHALL [ASYNC|SYNC]", "Deletes all keys of all databases.")
        .categories(DANGEROUS)
        .runs(
            call -> {
              flush(call, call.keyspace().databases());
              call.engine().answerFlushAll(call);
            });
    server
        .write("SWAPDB index1 index2", "Exchanges the keys of two databases.")
        .flags(FAST)
        .categories(DANGEROUS)
        .runs(DatabaseCommands::swapdb);
  }

  /** Writes the keys that pass a test, and counts them. */
  private static final class Listing implements Consumer<Entry> {
    final Reply reply;
    final Predicate<Entry> wanted;
    final long mark;
    long count;

    Listing(Reply reply, Predicate<Entry> wanted) {
      this.reply = reply;
      this.wanted = wanted;
      this.mark = reply.mark();
    }

    @Override
    public void accept(Entry entry) {
      if (wanted.test(entry)) {
        reply.bulk(entry.key());
        count++;
      }
    }
  }

  private static void keys(Call call) {
    Listing listing = new Listing(call.reply(), _ -> true);
    call.database().scan(0, Long.MAX_VALUE, new Glob(call.arg(1))::matches, listing);
    call.reply().arrayAt(listing.mark, listing.count);
  }

  private static void scan(Call call) {
    long cursor = ScanOptions.cursor(call, 1);
    ScanOptions options = ScanOptions.parse(call, 2);
    Slice type = options.type();
    Listing listing =
        new Listing(call.reply(), entry -> type == null || entry.type().isCalled(type));
    long next = call.database().scan(cursor, options.count(), options::matches, listing);
    ScanOptions.finish(call.reply(), listing.mark, listing.count, next);
  }

  /** Either way the keys are gone at once, and their memory follows in the background. */
  private static void flush(Call call, List<Database> databases) {
    if (call.count() > 2
        || (call.count() == 2 && !call.arg(1).is("ASYNC") && !call.arg(1).is("SYNC"))) {
      throw CommandException.syntax();
    }
    databases.forEach(Database::flush);
    call.engine().housekeeping().wake();
  }

  private static void swapdb(Call call) {
    long first =
        call.integer(1, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid first DB index");
    long second =
        call.integer(2, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid second DB index");
    call.numbered(first).swapWith(call.numbered(second));
    call.reply().ok();
  }
}
