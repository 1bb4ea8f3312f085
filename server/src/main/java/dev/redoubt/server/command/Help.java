package dev.redoubt.server.command;

import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandFamily;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The {@code HELP} subcommands, which list what their siblings declared. */
public final class Help {
  private Help() {}

  public static void declare(CommandFamily family, String parent) {
    family
        .command(parent + "|HELP", "Lists the subcommands.")
        .flags(Flag.LOADING, Flag.STALE)
        .runs(call -> list(call, parent));
  }

  private static void list(Call call, String parent) {
    Command command = call.engine().commands().named(parent.toLowerCase(Locale.ROOT));
    List<Command> subcommands = Objects.requireNonNull(command).subcommands();
    call.reply().array(1 + 2L * subcommands.size());
    call.reply().status(parent + " <subcommand> [argument...], with one of these:");
    for (Command subcommand : subcommands) {
      call.reply().status(subcommand.usage().substring(parent.length() + 1));
      call.reply().status("    " + subcommand.summary());
    }
  }
}
