package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Engine;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;

/** All the commands about connections and the node itself. */
public final class ServerCommands {
  private static final String NO_CLUSTER = "ERR This instance has cluster support disabled";

  private ServerCommands() {}

  public static void declare(Engine engine) {
    CommandTable table = engine.commands();
    Handshake handshake = declareConnection(engine);
    ClientCommands.declare(table, handshake);
    CommandListing.declare(table);
    ConfigCommands.declare(table);
    InfoCommand.declare(engine);
    UserCommands.declare(engine);

    CommandFamily server = table.family("server");
    server
        .command("TIME", "Tells the node's clock, as Unix seconds and microseconds.")
        .flags(LOADING, STALE, FAST)
        .runs(ServerCommands::time);
    declareModules(server);
    LolwutCommand.declare(server);
    declareCluster(table);
  }

  private static void declareModules(CommandFamily server) {
    server.command("MODULE", "Redoubt loads no modules.").hasSubcommands();
    server
        .command("MODULE|LIST", "Lists the loaded modules, of which there are none.")
        .flags(ADMIN, NOSCRIPT)
        .runs(call -> call.reply().array(0));
    for (String usage : List.of("LOAD path [arg...]", "LOADEX path [arg...]", "UNLOAD name")) {
      server
          .command("MODULE|" + usage, "Refused: Redoubt loads no modules.")
          .flags(ADMIN, NOSCRIPT)
          .runs(refuse("ERR Redoubt does not support modules"));
    }
    Help.declare(server, "MODULE");
  }

  /** Clients that can talk to either kind of server tell them apart by this error. */
  private static void declareCluster(CommandTable table) {
    String summary = "Refused: Redoubt has no cluster mode.";
    Command.Handler refusal = refuse(NO_CLUSTER);
    table.family("cluster").command("CLUSTER subcommand...", summary).runs(refusal);
    CommandFamily connection = table.family("cluster", Category.CONNECTION);
    connection.command("ASKING", summary).flags(FAST).runs(refusal);
    connection.command("READONLY", summary).flags(LOADING, STALE, FAST).runs(refusal);
    connection.command("READWRITE", summary).flags(LOADING, STALE, FAST).runs(refusal);
  }

  private static Command.Handler refuse(String error) {
    return _ -> {
      throw new CommandException(error);
    };
  }

  /** Only {@code PING}, {@code SELECT}, {@code HELLO} and their like. */
  public static Handshake declareConnection(Engine engine) {
    Handshake handshake = new Handshake(engine.gate(), Engine.MODE, CommandException::new);
    ConnectionCommands.declare(engine.commands(), handshake);
    return handshake;
  }

  private static void time(Call call) {
    Instant now = Instant.now();
    call.reply().array(2);
    call.reply().bulk(now.getEpochSecond());
    call.reply().bulk(now.getLong(ChronoField.MICRO_OF_SECOND));
  }
}
