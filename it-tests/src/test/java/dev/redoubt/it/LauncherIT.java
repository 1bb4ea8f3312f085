package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** bin/redoubt, copied into a small checkout whose Maven only counts and delivers real jars. */
class LauncherIT {
  @RegisterExtension final Processes processes = new Processes();
  @TempDir Path temp;

  private Path checkout;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = Files.createDirectory(temp.resolve("a checkout"));
    String bin = Programs.CHECKOUT.resolve("bin").toString();
    assertThat(processes.run("cp", "-R", bin, checkout.toString()).awaitExit()).isZero();
    source = Files.createDirectories(checkout.resolve("cli/src/main")).resolve("Main.java");
    for (Path file :
        List.of(source, checkout.resolve("pom.xml"), checkout.resolve("cli/pom.xml"))) {
      Files.createFile(file);
    }
    script(
        "tools/mvn",
        """
        echo >> builds
        [ ! -s cli/src/main/Main.java ] || exit 1
        mkdir -p cli/target && cp -R '%s' cli/target/
        """
            .formatted(Programs.CHECKOUT.resolve("cli/target/lib")));
  }

  @Test
  void launchersThatStartTogetherBuildOnce() throws IOException {
    List<Child> launchers = Stream.generate(this::launch).limit(3).toList();

    launchers.forEach(LauncherIT::assertRuns);
    assertThat(builds()).isOne();
  }

  @Test
  void buildsAgainOnlyWhenASourceIsNewer() throws IOException {
    assertRuns(launch());
    assertRuns(launch());
    assertThat(builds()).isOne();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    assertRuns(launch());
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void aFailedBuildRunsNothingAndBlocksNobody() throws IOException {
    Files.writeString(source, "broken");
    Child failed = launch();
    assertThat(failed.awaitExit()).isOne();
    assertThat(failed.output()).endsWith("redoubt: the build failed\n");

    Files.writeString(source, "");
    assertRuns(launch());
  }

  @Test
  void takesOverTheLockOfAKilledBuild() throws IOException {
    Child gone = processes.run("true");
    gone.awaitExit();
    Path lock = Files.createDirectory(checkout.resolve("target")).resolve("build.lock");
    Files.createSymbolicLink(lock, Path.of(String.valueOf(gone.pid())));

    assertRuns(launch());
  }

  @Test
  void passesOverAnOldJavaHome() throws IOException {
    Path old = script("old/bin/java", "exit 1").getParent().getParent();
    script("old/bin/javac", "exit 1");
    Files.writeString(old.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");

    assertRuns(launch(checkout.resolve("bin/redoubt"), old));
  }

  @Test
  void worksThroughASymbolicLink() throws IOException {
    Path link = Files.createSymbolicLink(temp.resolve("link"), Path.of("a checkout/bin/redoubt"));

    assertRuns(launch(link, Path.of("")));
  }

  private Child launch() {
    return launch(checkout.resolve("bin/redoubt"), Path.of(System.getProperty("java.home")));
  }

  private Child launch(Path launcher, Path javaHome) {
    String path =
        "PATH=%s/tools:%s/bin:%s"
            .formatted(temp, System.getProperty("java.home"), System.getenv("PATH"));
    return processes.run("env", path, "JAVA_HOME=" + javaHome, launcher.toString(), "--version");
  }

  private static void assertRuns(Child launcher) {
    assertThat(launcher.awaitExit()).isZero();
    assertThat(launcher.output()).containsPattern("Redoubt \\d");
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  private Path script(String name, String body) throws IOException {
    Path file = temp.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
