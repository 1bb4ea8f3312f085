package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.ALLOW_BUSY;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.NO_MULTI;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Availability;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Engine;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the commands about connections and the node itself. */
public final class ServerCommands {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCommands.class);
  private static final String NO_CLUSTER = "ERR This instance has cluster support disabled";

  private ServerCommands() {}

  /** {@code shutdown} asks the node's owner to close it, and must not wait. */
  public static void declare(Engine engine, Runnable shutdown) {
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
    server
        .command("SHUTDOWN [NOSAVE|SAVE] [NOW] [FORCE] [ABORT]", "Stops the node.")
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
        .runs(call -> shutDown(call, shutdown));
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

  /** Success has no reply: the client sees its connection close. */
  private static void shutDown(Call call, Runnable shutdown) {
    Set<String> options = new HashSet<>();
    call.args().texts(1).forEach(word -> options.add(Ascii.toUpperCase(word)));
    boolean save = options.contains("SAVE");
    boolean abort = options.contains("ABORT");
    if (!Set.of("NOSAVE", "SAVE", "NOW", "FORCE", "ABORT").containsAll(options)
        || (save && options.contains("NOSAVE"))
        || (abort && options.size() > 1)) {
      throw CommandException.syntax();
    }
    if (abort) {
      throw new CommandException("ERR No shutdown in progress.");
    }
    if (save && !options.contains("FORCE")) {
      throw new CommandException(
          "ERR Redoubt cannot save snapshots yet. SHUTDOWN NOSAVE stops it without one.");
    }
    LOG.info("Shutting down, as client {} asked", call.client().id());
    call.engine().availability().pause(shutdown, Availability.Pause.ALL);
    shutdown.run();
  }
}
