package dev.redoubt.cli.service;

import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.sentinel.config.SentinelConfig;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "sentinel",
    customSynopsis = "redoubt sentinel FILE [--name value]...",
    description = {
      "Run a sentinel. It takes the arguments of redis-sentinel.",
      "FILE is a sentinel.conf, and each --name value overrides a setting in it."
    },
    footerHeading = "%nExample:%n",
    footer = {
      "  echo 'sentinel monitor mymaster 127.0.0.1 6379 2' > sentinel.conf",
      "  redoubt sentinel sentinel.conf --port 26379"
    })
public final class SentinelCommand extends ServiceCommand {
  @Override
  Settings load(List<String> arguments) {
    return SentinelConfig.loadSettings(arguments);
  }

  @Override
  Service start(Settings settings) {
    return Sentinel.start(settings);
  }
}
