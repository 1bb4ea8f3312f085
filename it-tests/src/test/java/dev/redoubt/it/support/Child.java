package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.cli.service.ServiceProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.OS;

/** A process that a test started, with all that it prints gathered in one file. */
public class Child {
  final ProcessBuilder builder;
  private final Path folder;
  private final Path output;
  Host host;
  private Process process;

  Child(Host host, Map<String, String> environment, List<String> command, Path folder) {
    this.host = host;
    this.folder = folder;
    output = folder.resolveSibling(folder.getFileName() + ".out");
    builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(output.toFile()));
    builder.environment().putAll(environment);
    builder.environment().put(ServiceProcess.STOP_AT_END_OF_INPUT, "yes");
    launch();
  }

  final void launch() {
    try {
      process = host.start(builder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Its working directory, which starts empty. */
  public Path folder() {
    return folder;
  }

  public Host host() {
    return host;
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Standard output and standard error so far, over all restarts. */
  public String output() {
    try {
      return new String(Files.readAllBytes(output), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void awaitOutput(String text) {
    eventually(this + " prints " + text)
        .failFast("it exited", () -> !isAlive() && !output().contains(text))
        .until(() -> output().contains(text));
  }

  /** Returns the exit status. */
  public int awaitExit() {
    return statusOf(process);
  }

  /** Sends SIGTERM and returns the exit status. */
  public int stop() {
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL, and returns once the process is gone. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends a signal by name: {@code STOP} freezes the process and {@code CONT} wakes it. */
  public void signal(String name) {
    Shell.run("kill -" + name + " " + pid());
    if (name.equals("STOP") && OS.LINUX.isCurrentOs()) {
      // Its other threads run on until the one that takes the signal has had its turn.
      Path status = Path.of("/proc/" + pid() + "/status");
      eventually(this + " is frozen").until(() -> Files.readString(status).contains("(stopped)"));
    }
  }

  /** Deletes all that the process, which must be dead, has written in its folder. */
  public void loseFolder() {
    Shell.run("find \"$1\" -mindepth 1 ! -name sentinel.conf -delete", folder.toString());
  }

  /** Awaits nothing, so that the rest of a group can be killed before it starts to mend. */
  void killWithDescendants() {
    if (isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    process.destroyForcibly();
  }

  private static int statusOf(Process process) {
    return process
        .onExit()
        .orTimeout(Patience.TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .join()
        .exitValue();
  }

  @Override
  public String toString() {
    return String.join(" ", builder.command());
  }
}
