package dev.redoubt.it.failover;

import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A hosts file that stands in for the name service of the processes that are given it. */
final class Names {
  /** A process believes an answer for up to so long. */
  static final Duration CACHE_LIFE = Duration.ofSeconds(1);

  private final String file;
  private final List<Host> hosts = new ArrayList<>();

  Names(Path folder) {
    file = folder.resolve("hosts").toString();
  }

  String jvmOption() {
    return "-Djdk.net.hosts.file=" + file;
  }

  /** Gives a host its name, if it has none yet. */
  String of(Host host) {
    if (!hosts.contains(host)) {
      hosts.add(host);
      publish();
    }
    return "host" + hosts.indexOf(host) + ".test";
  }

  void transfer(Host from, Host to) {
    hosts.replaceAll(host -> host.equals(from) ? to : host);
    publish();
  }

  void forgetAll() {
    Shell.run(": >\"$1\"", file);
  }

  /** Each look-up will wait at a pipe that nobody writes to. */
  void hang() {
    Shell.run("mkfifo \"$1.pipe\"; ln \"$1.pipe\" \"$1.new\"; mv \"$1.new\" \"$1\"", file);
  }

  /** Every name resolves again, and the look-ups that hang end. */
  void restore() {
    publish();
    Shell.run(": <>\"$1.pipe\"; rm \"$1.pipe\"", file);
  }

  private void publish() {
    List<String> lines = hosts.stream().map(host -> host.address() + " " + of(host)).toList();
    Shell.run("echo \"$2\" >\"$1.new\"; mv \"$1.new\" \"$1\"", file, String.join("\n", lines));
  }
}
