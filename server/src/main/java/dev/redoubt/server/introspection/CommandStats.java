package dev.redoubt.server.introspection;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.config.Percentiles;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Histogram;
import java.util.List;
import java.util.Locale;

/** The sections of {@code INFO} that have a line for each command or kind of error. */
final class CommandStats {
  /** A script chooses its own error codes, and these would break a line's form. */
  private static final CharMatcher UNSAFE_IN_NAME = CharMatcher.anyOf("#:\r\n");

  private CommandStats() {}

  static void declare(Engine engine) {
    engine.info().add(Section.COMMANDSTATS, fields -> calls(engine, fields));
    engine.info().add(Section.ERRORSTATS, fields -> errors(engine, fields));
    engine.info().add(Section.LATENCYSTATS, fields -> percentiles(engine, fields));
  }

  private static void calls(Engine engine, Fields fields) {
    for (Command command : engine.commands().withSubcommands()) {
      if (command.calls() + command.rejectedCalls() > 0) {
        fields.put(
            "cmdstat_" + command.name(),
            String.format(
                Locale.ROOT,
                "calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
                command.calls(),
                command.nanos() / 1000,
                command.nanos() / 1000.0 / Math.max(1, command.calls()),
                command.rejectedCalls(),
                command.failedCalls()));
      }
    }
  }

  private static void errors(Engine engine, Fields fields) {
    engine
        .stats()
        .errorsByCode
        .forEach(
            (code, count) ->
                fields.put("errorstat_" + UNSAFE_IN_NAME.replaceFrom(code, '_'), "count=" + count));
  }

  private static void percentiles(Engine engine, Fields fields) {
    if (!engine.settings().get(NodeSettings.LATENCY_TRACKING)) {
      return;
    }
    List<Double> wanted = engine.settings().get(NodeSettings.LATENCY_TRACKING_INFO_PERCENTILES);
    for (Command command : engine.commands().withSubcommands()) {
      Histogram histogram = command.histogram();
      if (histogram.count() > 0) {
        fields.put(
            "latency_percentiles_usec_" + command.name(),
            wanted.stream().map(percentile -> spell(percentile, histogram)).collect(joining(",")));
      }
    }
  }

  private static String spell(double percentile, Histogram histogram) {
    double micros = histogram.nanosAt(percentile) / 1000.0;
    return String.format(Locale.ROOT, "p%s=%.3f", Percentiles.spell(percentile), micros);
  }
}
