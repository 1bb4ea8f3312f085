package dev.redoubt.cli;

import dev.redoubt.cli.service.Rehearsal;
import dev.redoubt.cli.service.SentinelCommand;
import dev.redoubt.cli.service.ServerCommand;
import dev.redoubt.cli.up.UpCommand;
import dev.redoubt.protocol.StartupException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point behind {@code bin/redoubt}. */
@Command(
    name = "redoubt",
    description =
        "A Redis-compatible datastore that fails over without losing acknowledged writes.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Redoubt.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {UpCommand.class, ServerCommand.class, SentinelCommand.class, Rehearsal.class})
public final class Redoubt {
  private Redoubt() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Redoubt())
            .setExpandAtFiles(false) // A password may begin with @.
            .setExecutionExceptionHandler(Redoubt::explain)
            .execute(arguments));
  }

  private static int explain(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(failure instanceof StartupException)) {
      throw failure;
    }
    command.getErr().println("redoubt: " + failure.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Redoubt " + Redoubt.class.getPackage().getImplementationVersion()};
    }
  }
}
