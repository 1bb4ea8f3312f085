package dev.redoubt.server.introspection;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.SKIP_SLOWLOG;
import static dev.redoubt.server.declaration.Flag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Engine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** {@code SLOWLOG}: the latest commands that took long. */
final class SlowLog {
  /** The words are Latin-1, a character to a byte. */
  private record Item(
      long id, long second, long micros, List<String> words, String address, String clientName) {
    void write(Reply reply) {
      reply.array(6);
      reply.integer(id);
      reply.integer(second);
      reply.integer(micros);
      reply.array(words.size());
      words.forEach(word -> reply.bulk(word.getBytes(ISO_8859_1)));
      reply.bulk(address);
      reply.bulk(clientName);
    }
  }

  private static final int USUAL_COUNT = 10;

  private final Settings settings;
  private final Deque<Item> newestFirst = new ArrayDeque<>();
  private long thresholdNanos;
  private long nextId;

  private SlowLog(Settings settings) {
    this.settings = settings;
  }

  static void declare(Engine engine) {
    SlowLog log = new SlowLog(engine.settings());
    engine
        .settings()
        .watch(
            NodeSettings.SLOWLOG_LOG_SLOWER_THAN,
            micros ->
                log.thresholdNanos =
                    micros < 0 ? Long.MAX_VALUE : TimeUnit.MICROSECONDS.toNanos(micros));
    engine.settings().watch(NodeSettings.SLOWLOG_MAX_LEN, log::trim);
    engine.timing().listen(log::consider);

    CommandFamily server = engine.commands().family("server");
    server.command("SLOWLOG", "Shows the commands that took long.").hasSubcommands();
    server
        .command("SLOWLOG|GET [count]", "Lists the latest ten, or this many, or with -1 all.")
        .flags(ADMIN, LOADING, STALE)
        .runs(log::get);
    server
        .command("SLOWLOG|LEN", "Counts the commands in the slow log.")
        .flags(ADMIN, LOADING, STALE)
        .runs(call -> call.reply().integer(log.newestFirst.size()));
    server
        .command("SLOWLOG|RESET", "Empties the slow log.")
        .flags(ADMIN, LOADING, STALE)
        .runs(log::reset);
    Help.declare(server, "SLOWLOG");
  }

  private void consider(Call call, long nanos) {
    if (nanos < thresholdNanos || call.command().has(SKIP_SLOWLOG)) {
      return;
    }
    Client client = call.client();
    // A command that begins to wait counts when it is served.
    if (!client.isSuspended() || call.engine().blocking().isRetrying()) {
      String address = client.address();
      newestFirst.addFirst(
          new Item(
              nextId++,
              call.now() / 1000,
              nanos / 1000,
              words(call),
              address,
              client.options().name));
      trim(settings.get(NodeSettings.SLOWLOG_MAX_LEN));
    }
  }

  private List<String> words(Call call) {
    int maxWords = settings.get(NodeSettings.SLOWLOG_ENTRY_MAX_ARGC);
    int kept = call.count() > maxWords ? maxWords - 1 : call.count();
    BitSet secret = Secrets.in(call);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < kept; i++) {
      words.add(secret.get(i) ? Secrets.REDACTED : shorten(call.arg(i)));
    }
    if (kept < call.count()) {
      words.add("... (" + (call.count() - kept) + " more arguments)");
    }
    return words;
  }

  private String shorten(Slice word) {
    int kept =
        (int) Math.min(word.length(), settings.get(NodeSettings.SLOWLOG_ENTRY_MAX_STRING_LEN));
    String start = new Slice().set(word.address(), kept).toLatin1();
    return kept == word.length()
        ? start
        : start + "... (" + (word.length() - kept) + " more bytes)";
  }

  private void trim(long length) {
    while (newestFirst.size() > length) {
      newestFirst.removeLast();
    }
  }

  private void get(Call call) {
    if (call.count() > 3) {
      throw CommandException.badSubcommand(call);
    }
    long asked =
        call.count() == 2
            ? USUAL_COUNT
            : call.integer(
                2, -1, Long.MAX_VALUE, "ERR count should be greater than or equal to -1");
    long count = asked < 0 ? newestFirst.size() : Math.min(asked, newestFirst.size());
    call.reply().array(count);
    var items = newestFirst.iterator();
    for (long i = 0; i < count; i++) {
      items.next().write(call.reply());
    }
  }

  private void reset(Call call) {
    newestFirst.clear();
    call.reply().ok();
  }
}
