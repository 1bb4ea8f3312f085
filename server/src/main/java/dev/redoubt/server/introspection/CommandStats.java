package dev.redoubt.server.introspection;

import com.google.common.base.CharMatcher;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.config.Percentiles;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Histogram;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;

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
        double micros = command.nanos() / 1000.0;
        fields.put(
            "cmdstat_" + command.name(),
            ("calls=" + command.calls())
                + (",usec=" + command.nanos() / 1000)
                + (",usec_per_call=" + Fields.twoDecimals(micros / Math.max(1, command.calls())))
                + (",rejected_calls=" + command.rejectedCalls())
                + (",failed_calls=" + command.failedCalls()));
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
    List<String> labels = wanted.stream().map(it -> "p" + Percentiles.spell(it) + "=").toList();
    for (Command command : engine.commands().withSubcommands()) {
      Histogram histogram = command.histogram();
      if (histogram.count() > 0) {
        StringJoiner line = new StringJoiner(",");
        for (int i = 0; i < wanted.size(); i++) {
          BigDecimal micros = BigDecimal.valueOf(histogram.nanosAt(wanted.get(i)), 3);
          line.add(labels.get(i) + micros.toPlainString());
        }
        fields.put("latency_percentiles_usec_" + command.name(), line);
      }
    }
  }
}
