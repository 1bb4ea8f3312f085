package dev.redoubt.server.introspection;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Histogram;
import dev.redoubt.server.introspection.Spikes.Spike;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** {@code LATENCY}: when commands took long, and how their times are spread. */
final class LatencyCommands {
  private static final long FIRST_BOUND_NANOS = 1024;

  private final CommandFamily family;
  private final Map<String, Spikes> events = new TreeMap<>();
  private long thresholdMillis;

  private LatencyCommands(CommandTable table) {
    family = table.family("server");
  }

  static void declare(Engine engine) {
    LatencyCommands commands = new LatencyCommands(engine.commands());
    engine
        .settings()
        .watch(NodeSettings.LATENCY_MONITOR_THRESHOLD, millis -> commands.thresholdMillis = millis);
    engine.timing().listen(commands::consider);
    commands.declareAll();
  }

  private void declareAll() {
    family.command("LATENCY", "Shows delays.").hasSubcommands();
    latency("LATEST", "Tells the last and the worst delay of each kind.", this::latest);
    latency("HISTORY event", "Lists the delays of one kind.", this::history);
    latency("GRAPH event", "Draws the delays of one kind.", this::graph);
    latency("DOCTOR", "Sums up the delays, with advice.", call -> call.reply().verbatim(advice()));
    latency("RESET [event...]", "Forgets the delays of some or all kinds.", this::reset);
    latency(
        "HISTOGRAM [command...]",
        "Counts the calls of some or all commands by their time.",
        LatencyCommands::histograms);
    Help.declare(family, "LATENCY");
  }

  private void latency(String usage, String summary, Command.Handler handler) {
    family
        .command("LATENCY|" + usage, summary)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE)
        .runs(handler);
  }

  private void consider(Call call, long nanos) {
    if (thresholdMillis > 0 && nanos >= TimeUnit.MILLISECONDS.toNanos(thresholdMillis)) {
      String event = call.command().has(FAST) ? "fast-command" : "command";
      events
          .computeIfAbsent(event, _ -> new Spikes())
          .add(call.now() / 1000, (int) TimeUnit.NANOSECONDS.toMillis(nanos));
    }
  }

  private void latest(Call call) {
    Reply reply = call.reply();
    reply.array(events.size());
    events.forEach(
        (event, spikes) -> {
          reply.array(4);
          reply.bulk(event);
          reply.integer(spikes.latest().second());
          reply.integer(spikes.latest().millis());
          reply.integer(spikes.worstMillis());
        });
  }

  private void history(Call call) {
    Spikes spikes = events.get(call.arg(2).toLatin1());
    List<Spike> history = spikes == null ? List.of() : spikes.history();
    call.reply().array(history.size());
    for (Spike spike : history) {
      call.reply().array(2);
      call.reply().integer(spike.second());
      call.reply().integer(spike.millis());
    }
  }

  private void graph(Call call) {
    String event = call.arg(2).toLatin1();
    Spikes spikes = events.get(event);
    if (spikes == null) {
      throw new CommandException("ERR No samples available for event '" + event + "'");
    }
    call.reply().verbatim(spikes.summary(event) + spikes.graph(call.now() / 1000));
  }

  private String advice() {
    if (events.isEmpty()) {
      return thresholdMillis == 0
          ? "Delays are not being recorded. To begin: CONFIG SET latency-monitor-threshold 10\n"
          : "No command has taken " + thresholdMillis + " ms or more.\n";
    }
    StringBuilder advice = new StringBuilder();
    events.forEach((event, spikes) -> advice.append(spikes.summary(event)));
    if (events.containsKey("command")) {
      advice.append("Some commands did much work at once. SLOWLOG GET names them.\n");
    }
    if (events.containsKey("fast-command")) {
      advice.append(
          "Commands that do little were delayed. Look for very large values, swapping, or other"
              + " processes that take this one's cores.\n");
    }
    return advice.toString();
  }

  private void reset(Call call) {
    int before = events.size();
    if (call.count() == 2) {
      events.clear();
    } else {
      call.args().texts(2).forEach(events::remove);
    }
    call.reply().integer(before - events.size());
  }

  private static void histograms(Call call) {
    CommandTable table = call.engine().commands();
    Set<Command> chosen =
        new LinkedHashSet<>(call.count() == 2 ? table.withSubcommands() : List.of());
    for (String name : call.args().texts(2)) {
      Command command = table.named(Ascii.toLowerCase(name));
      if (command != null) {
        chosen.add(command);
        chosen.addAll(command.subcommands());
      }
    }
    chosen.removeIf(command -> command.histogram().count() == 0);
    call.reply().map(chosen.size());
    for (Command command : chosen) {
      call.reply().bulk(command.name());
      write(command.histogram(), call.reply());
    }
  }

  /** Running totals at doubling bounds, leaving out the bounds that add nothing. */
  private static void write(Histogram histogram, Reply reply) {
    Map<Long, Long> totals = new TreeMap<>();
    for (long bound = FIRST_BOUND_NANOS, shown = 0; shown < histogram.count(); bound *= 2) {
      long below = histogram.countBelow(bound);
      if (below > shown) {
        totals.put(bound / 1000, below);
        shown = below;
      }
    }
    reply.map(2);
    reply.bulk("calls");
    reply.integer(histogram.count());
    reply.bulk("histogram_usec");
    reply.map(totals.size());
    totals.forEach(
        (micros, calls) -> {
          reply.integer(micros);
          reply.integer(calls);
        });
  }
}
