package dev.redoubt.server.introspection;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.bytes.Doubles;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import java.time.Duration;
import java.util.function.Consumer;

/** {@code DEBUG}, as far as it helps to test an application against a node in trouble. */
public final class DebugCommands {
  private DebugCommands() {}

  static void declare(CommandTable table) {
    CommandFamily server = table.family("server");
    server
        .command("DEBUG", "Makes the node misbehave, if enable-debug-command allows.")
        .flags(ADMIN, NOSCRIPT, LOADING, STALE)
        .hasSubcommands();
    debug(server, "SLEEP seconds", "Stalls the whole node.", DebugCommands::sleep);
    debug(
        server,
        "SET-ACTIVE-EXPIRE enabled",
        "With 0, leaves expired keys until a command meets them.",
        call -> call.engine().setSeeksExpiredKeys(call.integer(2) != 0));
    Help.declare(server, "DEBUG");
  }

  private static void debug(
      CommandFamily server, String usage, String summary, Consumer<Call> action) {
    add(server, usage, summary, action.andThen(call -> call.reply().ok()));
  }

  /** Declares a subcommand, which gives its own reply. */
  public static void add(
      CommandFamily server, String usage, String summary, Consumer<Call> action) {
    server
        .command("DEBUG|" + usage, summary)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE)
        .runs(
            call -> {
              if (!call.client()
                  .isGiven(call.engine().settings().get(NodeSettings.ENABLE_DEBUG_COMMAND))) {
                throw new CommandException(
                    "ERR DEBUG command not allowed. If the enable-debug-command option is set to"
                        + " \"local\", you can run it from a local connection, otherwise you need"
                        + " to set this option in the configuration file, and then restart the"
                        + " server.");
              }
              action.accept(call);
            });
  }

  private static void sleep(Call call) {
    double seconds = Doubles.parse(call.arg(2));
    if (!Double.isFinite(seconds)) {
      throw CommandException.notAFloat();
    }
    Uninterruptibles.sleepUninterruptibly(Duration.ofNanos((long) (seconds * 1e9)));
  }
}
