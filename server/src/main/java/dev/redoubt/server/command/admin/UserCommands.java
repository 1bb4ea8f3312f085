package dev.redoubt.server.command.admin;

import dev.redoubt.protocol.acl.AclCommands;
import dev.redoubt.protocol.acl.AclException;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Declaration;
import dev.redoubt.server.engine.Engine;

/** {@code ACL}, whose subcommands the sentinel shares. */
final class UserCommands {
  private UserCommands() {}

  static void declare(Engine engine) {
    Gate gate = engine.gate();
    CommandFamily server = engine.commands().family("server");
    server.command("ACL", "Shows and changes users and their rights.").hasSubcommands();
    for (AclCommands.Subcommand subcommand : new AclCommands(gate.users(), gate.denials()).all()) {
      Declaration declaration =
          server
              .command("ACL|" + subcommand.usage(), subcommand.summary())
              .arity(subcommand.arity())
              .flags(Flag.NOSCRIPT, Flag.LOADING, Flag.STALE);
      if (subcommand.isAdmin()) {
        declaration.flags(Flag.ADMIN);
      }
      declaration.runs(call -> run(subcommand.handler(), call));
    }
    Help.declare(server, "ACL");
    engine.info().add(InfoReport.Section.STATS, fields -> gate.denials().describe(fields::put));
  }

  private static void run(AclCommands.Handler handler, Call call) {
    try {
      handler.run(call.client().user(), call.args(), call.reply());
    } catch (AclException e) {
      throw new CommandException(String.valueOf(e.getMessage()));
    }
  }
}
