package dev.redoubt.cli.service;

import dev.redoubt.protocol.Service;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.server.Node;
import dev.redoubt.server.config.NodeSettings;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "server",
    customSynopsis = "redoubt server [FILE] [--name value]...",
    description = {
      "Run a node. It takes the arguments of redis-server.",
      "FILE is a redis.conf, and each --name value overrides a setting in it."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  redoubt server /etc/redis/redis.conf",
      "  redoubt server --port 6380 --replicaof 127.0.0.1 6379"
    })
public final class ServerCommand extends ServiceCommand {
  @Override
  Settings load(List<String> arguments) {
    return NodeSettings.load(arguments);
  }

  @Override
  Service start(Settings settings) {
    return Node.launch(settings);
  }
}
