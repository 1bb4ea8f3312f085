package dev.redoubt.it.compose;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.redoubt.it.compose.Project.Service;
import dev.redoubt.it.compose.Project.Volume;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Does for a {@link Project} what a container engine would, at its least helpful: a container has a
 * new IP address at every start, and while it is down its name does not resolve.
 */
final class Containers {
  /** The checkout, unless {@code -Dcompose.installation} names an unpacked archive. */
  private static final String INSTALLATION =
      System.getProperty("compose.installation", Programs.CHECKOUT.toString());

  private static final String JAVA_HOME = System.getProperty("java.home");

  /** Its arguments are: SOURCE TARGET OPTIONS for each mount, --, ro or rw, a folder, a command. */
  private static final String START =
      """
      set -e
      root=$PWD/root
      mkdir "$root"
      mount -t tmpfs -o mode=755 tmpfs "$root"
      for folder in /bin /sbin /lib /lib64 /usr /dev /proc /sys /etc/alternatives /etc/java*; do
        [ -d "$folder" ] || continue
        mkdir -p "$root$folder"
        mount --rbind "$folder" "$root$folder"
      done
      while [ "$1" != -- ]; do
        if [ -f "$1" ]; then touch "$root$2"; else mkdir -p "$root$2"; fi
        mount -t tmpfs -o "$3" "$1" "$root$2"
        shift 3
      done
      mount -o "remount,$2" "$root"
      folder=$3
      shift 3
      exec unshare --root="$root" --wd="$folder" "$@"
      """;

  private final Processes processes;
  private final Project project;
  private final Image image = Image.read();
  private final Path folder;
  private final Path hosts;
  private final Path programs;
  private final Network network;
  private final List<Host> everUsed = new ArrayList<>();
  private final List<Host> abandoned = new ArrayList<>();
  private final Map<String, Child> running = new LinkedHashMap<>();

  Containers(Processes processes, Project project) throws IOException {
    this.processes = processes;
    this.project = project;
    Path launcher = Path.of(INSTALLATION, "bin/redoubt");
    Child preparation = processes.run(launcher.toString(), "prepare");
    assertThat(preparation.awaitExit()).isZero();
    folder = preparation.folder();
    network = processes.network();
    hosts = Files.createFile(folder.resolve("hosts"));
    programs = Files.createDirectory(folder.resolve("bin"));
    for (Path script : image.scripts()) {
      Files.copy(script, programs.resolve(script.getFileName()));
    }
    Files.createSymbolicLink(programs.resolve("redoubt"), launcher);
  }

  Image image() {
    return image;
  }

  Host hostOf(String name) {
    return running.get(name).host();
  }

  Path procOf(String name) {
    return Path.of("/proc/" + running.get(name).pid());
  }

  void start(List<String> names) throws IOException {
    for (String name : names) {
      Service service = project.services().get(name);
      List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", START, "-"));
      command.addAll(mounts(service));
      command.addAll(List.of("--", service.readOnly() ? "ro" : "rw", image.workdir()));
      command.addAll(asImageUser(service));
      command.add("JDK_JAVA_OPTIONS=" + Programs.QUICK_JVM);
      command.addAll(image.entrypoint());
      command.addAll(service.command());
      if (project.namesOf("server").contains(name)) {
        command.addAll(List.of("--replica-warm-up-delay", "-1"));
      }
      everUsed.add(network.addHost());
      running.put(name, processes.run(everUsed.getLast(), command));
      updateNetwork();
      // Until then, exec would join this machine's own namespaces.
      eventually(name + " has its root")
          .until(() -> Files.readSymbolicLink(procOf(name).resolve("root")).endsWith("root"));
    }
  }

  void awaitHealthy(List<String> names) {
    for (String name : names) {
      List<String> test = project.services().get(name).healthcheck().test();
      assertThat(test).startsWith("CMD");
      eventually(name + " is healthy")
          .pollInterval(Duration.ofMillis(200))
          .failFast("it exited", () -> !running.get(name).isAlive())
          .until(() -> exec(name, test.subList(1, test.size())).awaitExit() == 0);
    }
  }

  Child exec(String name, List<String> program) {
    String target = "--target=" + running.get(name).pid();
    List<String> command =
        new ArrayList<>(List.of("nsenter", target, "--net", "--mount", "--root", "--wd"));
    command.addAll(asImageUser(project.services().get(name)));
    command.addAll(program);
    return processes.run(Host.LOOPBACK, command);
  }

  void stop(List<String> names) throws IOException {
    names.forEach(name -> running.get(name).signal("TERM"));
    for (String name : names) {
      assertThat(running.get(name).awaitExit()).as("the status of %s", name).isZero();
      remove(name);
    }
  }

  void kill(String name) throws IOException {
    running.get(name).kill();
    remove(name);
  }

  private void remove(String name) throws IOException {
    abandoned.add(running.remove(name).host());
    updateNetwork();
  }

  private void updateNetwork() throws IOException {
    List<String> lines = new ArrayList<>(List.of("127.0.0.1 localhost"));
    running.forEach((name, child) -> lines.add(child.host().address() + " " + name));
    Files.write(hosts, lines);
    network.cut(Network.Link.between(abandoned, everUsed));
  }

  private List<String> mounts(Service service) {
    List<String> mounts = new ArrayList<>(List.of(hosts.toString(), "/etc/hosts", "bind,ro"));
    for (String tmpfs : service.tmpfs()) {
      List<String> parts = Splitter.on(':').splitToList(tmpfs + ":");
      mounts.addAll(List.of("tmpfs", parts.get(0), "noexec,nosuid,nodev," + parts.get(1)));
    }
    mounts.addAll(List.of(programs.toString(), "/usr/local/bin", "bind,ro"));
    mounts.addAll(List.of(INSTALLATION, INSTALLATION, "bind,ro", JAVA_HOME, JAVA_HOME, "bind,ro"));
    for (Volume volume : service.volumes()) {
      mounts.addAll(
          List.of(sourceOf(volume), volume.target(), volume.readOnly() ? "bind,ro" : "bind"));
    }
    return mounts;
  }

  private String sourceOf(Volume volume) {
    if (volume.type().equals("bind")) {
      return volume.source();
    }
    String path = folder.resolve("volume-" + volume.source()).toString();
    Shell.run("mkdir -p \"$1\"; chown \"$2\" \"$1\"", path, image.user());
    return path;
  }

  private List<String> asImageUser(Service service) {
    List<String> ids = Splitter.on(':').splitToList(image.user());
    List<String> command =
        new ArrayList<>(List.of("setpriv", "--reuid=" + ids.get(0), "--regid=" + ids.get(1)));
    command.addAll(List.of("--clear-groups", "--no-new-privs", "--bounding-set=-all", "env", "-i"));
    command.addAll(List.of("PATH=/usr/local/bin:/usr/bin:/bin", "JAVA_HOME=" + JAVA_HOME));
    service.environment().forEach((name, value) -> command.add(name + "=" + value));
    return command;
  }
}
