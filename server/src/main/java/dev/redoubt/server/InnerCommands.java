package dev.redoubt.server;

import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.command.admin.ServerCommands;
import dev.redoubt.server.command.transfer.DumpCommands;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.pubsub.Broker;
import dev.redoubt.server.pubsub.PubSubCommands;
import dev.redoubt.server.scripting.Scripting;

/**
 * For an engine that is not a node's: every command that a log can hold, and none that reaches a
 * file, a setting or another server.
 */
public final class InnerCommands {
  private InnerCommands() {}

  public static void declare(Engine engine) {
    DataCommands.declare(engine.commands());
    DumpCommands.declareWithoutMigrate(engine.commands());
    Scripting.install(engine);
    ServerCommands.declareConnection(engine);
    PubSubCommands.declare(engine, new Broker());
    engine
        .commands()
        .family("server")
        .command("REPLCONF [option value]...", "Has no effect without a link.")
        .runs(call -> call.reply().ok());
  }
}
