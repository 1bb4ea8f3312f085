package dev.redoubt.cli.service;

import dev.redoubt.protocol.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Unmatched;

/** A command whose arguments are Redis's, and so reach the service unparsed. */
@Command(modelTransformer = ServiceCommand.PassThrough.class)
abstract class ServiceCommand implements Callable<Integer> {
  @Unmatched List<String> arguments = new ArrayList<>();

  abstract Service start(List<String> arguments);

  @Override
  public Integer call() throws InterruptedException {
    ServiceProcess.run(() -> start(arguments));
    return ExitCode.OK;
  }

  static final class PassThrough implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      command.parser().stopAtUnmatched(true);
      return command;
    }
  }
}
