package dev.redoubt.cli.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.bytes.Terminal;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Settings;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ExitCode;

/**
 * Both ends of {@code daemonize yes}. The JVM cannot fork, so the process that the user started
 * launches another, and passes on what that one prints until it is ready or has failed.
 */
final class Daemon implements Onlooker {
  private static final String MARK = "REDOUBT_IS_DAEMON";

  /** No line of the log can be this one, since they all begin with the time. */
  private static final String READY = "ready";

  private Daemon() {}

  static boolean isThisProcess() {
    return System.getenv(MARK) != null;
  }

  /** Starts the daemon, and returns the status that this process is to end with. */
  static int launch(List<String> commandLine, Settings settings) throws InterruptedException {
    try {
      var words = new ArrayList<>(commandLine);
      if (settings.file().isPresent()) {
        words.set(1, readableAgain(settings.file().get()).toString());
      }
      words.addFirst(System.getProperty("redoubt.launcher"));
      var builder =
          new ProcessBuilder(words).redirectInput(new File("/dev/null")).redirectErrorStream(true);
      builder.environment().put(MARK, "yes");
      builder.environment().remove(ServiceProcess.STOP_AT_END_OF_INPUT);
      return await(builder.start());
    } catch (IOException e) {
      throw new StartupException("daemonize: " + e.getMessage(), e);
    }
  }

  /** Takes this process out of the reach of the terminal. */
  static Daemon detach() {
    Terminal.leave();
    return new Daemon();
  }

  @Override
  public void ready() {
    System.out.println(READY);
    System.out.flush();
    Terminal.discardOutput();
  }

  /** The daemon would find a pipe empty, and start with no password. */
  private static Path readableAgain(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(file + " must be a regular file");
    }
    return file.startsWith("/dev") || file.startsWith("/proc") ? file.toRealPath() : file;
  }

  private static int await(Process daemon) throws IOException, InterruptedException {
    BufferedReader output = daemon.inputReader(UTF_8);
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.equals(READY)) {
        return ExitCode.OK;
      }
      System.err.println(line);
    }
    return Math.max(ExitCode.SOFTWARE, daemon.waitFor());
  }
}
