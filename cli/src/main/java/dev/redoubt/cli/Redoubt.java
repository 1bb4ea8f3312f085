package dev.redoubt.cli;

import dev.redoubt.cli.check.CheckCommand;
import dev.redoubt.cli.service.Rehearsal;
import dev.redoubt.cli.service.SentinelCommand;
import dev.redoubt.cli.service.ServerCommand;
import dev.redoubt.cli.service.ServiceCommand;
import dev.redoubt.cli.up.UpCommand;
import dev.redoubt.protocol.StartupException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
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
    subcommands = {
      UpCommand.class,
      ServerCommand.class,
      SentinelCommand.class,
      CheckCommand.class,
      Rehearsal.class
    })
public final class Redoubt {
  private Redoubt() {}

  public static void main(String[] arguments) throws InterruptedException {
    Optional<ServiceCommand> service = ServiceCommand.of(List.of(arguments));
    System.exit(service.isPresent() ? run(service.get()) : parseAndRun(arguments));
  }

  /** A service reads its own arguments, and starts a fifth sooner without the parser. */
  private static int run(ServiceCommand service) throws InterruptedException {
    try {
      return service.call();
    } catch (StartupException e) {
      return explain(e);
    }
  }

  private static int parseAndRun(String[] arguments) {
    return new CommandLine(new Redoubt())
        .setExpandAtFiles(false) // A password may begin with @.
        .setExecutionExceptionHandler((failure, _, _) -> explain(failure))
        .execute(arguments);
  }

  private static <E extends Exception> int explain(E failure) throws E {
    if (!(failure instanceof StartupException)) {
      throw failure;
    }
    System.err.println("redoubt: " + failure.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Redoubt " + Redoubt.class.getPackage().getImplementationVersion()};
    }
  }
}
