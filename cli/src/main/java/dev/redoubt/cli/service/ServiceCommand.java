package dev.redoubt.cli.service;

import dev.redoubt.protocol.Service;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;

/** A command whose arguments are Redis's, and so reach the service unparsed. */
public abstract class ServiceCommand implements Callable<Integer> {
  private static final Set<String> QUESTIONS = Set.of("-h", "--help", "-V", "--version");

  private List<String> arguments = List.of();

  /** Empty unless the command line starts a service. */
  public static Optional<ServiceCommand> of(List<String> words) {
    if (words.isEmpty() || (words.size() > 1 && QUESTIONS.contains(words.get(1)))) {
      return Optional.empty();
    }
    Optional<ServiceCommand> named =
        switch (words.getFirst()) {
          case "server" -> Optional.of(new ServerCommand());
          case "sentinel" -> Optional.of(new SentinelCommand());
          default -> Optional.empty();
        };
    named.ifPresent(command -> command.arguments = words.subList(1, words.size()));
    return named;
  }

  abstract Service start(List<String> arguments);

  @Override
  public Integer call() throws InterruptedException {
    ServiceProcess.run(() -> start(arguments));
    return ExitCode.OK;
  }
}
