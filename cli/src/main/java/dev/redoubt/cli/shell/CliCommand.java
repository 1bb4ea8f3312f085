package dev.redoubt.cli.shell;

import dev.redoubt.cli.connect.Connector;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.cli.connect.ToolException;
import dev.redoubt.cli.shell.format.Printer;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "cli",
    description = "Send commands to a server, as redis-cli does. Without one, open a shell.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  redoubt cli -p 6380 get greeting",
      "  redoubt cli --group mymaster -h sentinel-1     Follow the primary through failovers",
      "  redoubt cli --json hgetall user:7",
      "  redoubt cli -x set picture < picture.png",
      "  redoubt cli -r -1 -i 1 dbsize",
      "  redoubt cli --scan --pattern 'user:*'",
      "  redoubt cli --eval limit.lua key1 key2 , arg1"
    })
public final class CliCommand implements Callable<Integer> {
  private static final double MAX_SECONDS = 1_000_000;

  @Mixin Connector connector = new Connector();

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "The address is a sentinel's: talk to this group's primary, wherever it moves.")
  @Nullable String group;

  @Option(
      names = "-t",
      paramLabel = "SECONDS",
      description = "How long to try to connect; 0 for ever (default: 10).")
  double timeoutSeconds = 10;

  @Option(names = "-n", paramLabel = "DATABASE", description = "The database's number.")
  @Nullable Integer database;

  @Option(names = "--name", paramLabel = "NAME", description = "The name in CLIENT LIST.")
  String clientName = "";

  @Option(names = "-2", description = "Speak RESP2 (the default).")
  boolean speaksResp2;

  @Option(names = "-3", description = "Speak RESP3.")
  boolean speaksResp3;

  @Option(names = "-r", paramLabel = "TIMES", description = "Repeat the command; -1 for ever.")
  long times = 1;

  @Option(names = "-i", paramLabel = "SECONDS", description = "Pause between repeats or scans.")
  double intervalSeconds;

  @Option(names = "-e", description = "Stop at an error reply, with an exit code other than 0.")
  boolean stopsAtError;

  @Mixin CommandWords command = new CommandWords();
  @Mixin OutputOptions output = new OutputOptions();

  @Option(names = "--scan", description = "List the keys.")
  boolean scans;

  @Option(names = "--pattern", paramLabel = "GLOB", description = "With --scan, only these keys.")
  String pattern = "*";

  @Option(names = "--count", paramLabel = "KEYS", description = "With --scan, the size of a step.")
  int count = 10;

  @Option(names = "--pipe", description = "Send the input, RESP or inline commands, at full speed.")
  boolean pipes;

  @Option(
      names = "--pipe-timeout",
      paramLabel = "SECONDS",
      description = "How long --pipe waits for a last reply; 0 for ever (default: 30).")
  int pipeTimeoutSeconds = 30;

  /** Scripts written for redis-cli pass it. There is no warning to turn off. */
  @Option(names = "--no-auth-warning", hidden = true)
  boolean skipsWarning;

  private CommandSpec spec = CommandSpec.create();
  Streams streams = Streams.standard();

  /** How long a member of a group may be silent before the next is asked. */
  Duration memberTimeout = Duration.ofSeconds(2);

  /** All that follows the command's name is its arguments, such as the -2 of a range. */
  @Spec
  void describedBy(CommandSpec given) {
    spec = given;
    spec.parser().stopAtPositional(true);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if ((scans ? 1 : 0) + (pipes ? 1 : 0) + (command.isGiven() ? 1 : 0) > 1) {
      throw new ToolException(Exit.USAGE, "give only one of a command, --scan and --pipe");
    }
    if (group != null && connector.socket() != null) {
      throw new ToolException(Exit.USAGE, "--group needs a sentinel's host and port, not -s");
    }
    Printer printer = output.printerFor(streams);
    try (var session = new Session(target(), initialState(), printer)) {
      return run(session, printer).code();
    } catch (IOException e) {
      if ("Broken pipe".equals(e.getMessage())) {
        return Exit.FAILED.code(); // A reader such as head has seen enough.
      }
      throw e;
    }
  }

  private Exit run(Session session, Printer printer) throws IOException, InterruptedException {
    PrintWriter err = spec.commandLine().getErr();
    Duration interval = duration(intervalSeconds, "-i");
    var manner = new Interpreter.Manner(interval, stopsAtError, streams.outIsTerminal());
    var interpreter = new Interpreter(session, printer, err, manner);
    if (pipes) {
      return new BulkLoad(session.open(), err, pipeTimeoutSeconds).run(streams.in(), printer);
    } else if (scans) {
      new KeyScan(pattern, count, interval).run(session, printer);
    } else if (command.isGiven()) {
      interpreter.repeat(command.toRequest(streams.in()), times);
    } else if (streams.inIsTerminal()) {
      Repl.run(session, interpreter, connector, timeout());
    } else {
      session.open();
      interpreter.runScript(streams.in());
    }
    return Exit.OK;
  }

  private Target target() {
    Duration timeout = timeout();
    return group != null
        ? new GroupPrimary(connector, group, timeout, memberTimeout)
        : credentials -> new Link(connector.address(), connector.open(timeout, credentials));
  }

  private SessionState initialState() {
    int protocol = speaksResp3 || (output.isJson() && !speaksResp2) ? 3 : 2;
    int number = database != null ? database : connector.database().orElse(0);
    return new SessionState(connector.credentials(), protocol, clientName, number);
  }

  private Duration timeout() {
    return duration(timeoutSeconds, "-t");
  }

  private static Duration duration(double seconds, String option) {
    if (!(seconds >= 0 && seconds <= MAX_SECONDS)) {
      throw new ToolException(Exit.USAGE, option + " takes from 0 to a million seconds");
    }
    return Duration.ofMillis((long) Math.ceil(seconds * 1000));
  }
}
