package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.acl.AclCommands;
import dev.redoubt.protocol.acl.AclException;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import java.util.List;

/** {@code ACL}, whose subcommands the node shares. */
final class UserCommands {
  private UserCommands() {}

  static void addTo(CommandTable table, Gate gate) {
    List<AclCommands.Subcommand> all = new AclCommands(gate.users(), gate.denials()).all();
    for (AclCommands.Subcommand subcommand : all) {
      String name = Ascii.toLowerCase(subcommand.usage().replaceFirst(" .*", ""));
      table.add(
          "acl|" + name, subcommand.arity(), (session, args) -> run(subcommand, session, args));
    }
    table.help(
        "acl", all.stream().map(it -> it.usage() + ": " + it.summary()).toArray(String[]::new));
  }

  private static void run(AclCommands.Subcommand subcommand, Session session, Args args) {
    try {
      subcommand.handler().run(session.identity.user(), args, session.reply);
    } catch (AclException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
  }
}
