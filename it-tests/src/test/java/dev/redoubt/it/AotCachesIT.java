package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** bin/redoubt, in a distribution whose Java only prints its arguments and counts rehearsals. */
class AotCachesIT {
  private static final String JAVA =
      """
      #!/bin/sh
      case $* in
        *" rehearse "*)
          echo >>"${XDG_CACHE_HOME%/*}/rehearsals"
          [ ! -e "${XDG_CACHE_HOME%/*}/broken" ] || { echo no such class; exit 1; }
          echo classes | tee services.aot >tools.aot ;;
        *) echo "$@" ;;
      esac
      """;

  @RegisterExtension final Processes processes = new Processes();
  @TempDir Path temp;

  private Path home;

  @BeforeEach
  void install() {
    home = temp.resolve("a distribution");
    Shell.run(
        """
        mkdir -p "$1/bin" "$1/lib" "$1/runtime/bin"
        cd "$1"
        cp -R "$2/bin/redoubt" "$2/bin/lib" bin
        echo jar >lib/redoubt.jar
        echo 'JAVA_VERSION="25"' >runtime/release
        echo "$3" >runtime/bin/java
        chmod +x runtime/bin/java
        """,
        home.toString(),
        Programs.CHECKOUT.toString(),
        JAVA);
  }

  /** A launcher that finds no cache leaves a process behind, which would make its folder anew. */
  @AfterEach
  void awaitBackgroundWork() {
    eventually("the launchers' helpers end")
        .until(
            () ->
                ProcessHandle.allProcesses()
                    .flatMap(process -> process.info().commandLine().stream())
                    .noneMatch(line -> line.contains(temp + "/")));
  }

  @Test
  void theFirstLaunchesDoWithoutAndOneOfThemMakesPrivateCaches() throws IOException {
    List<Child> first = Stream.generate(() -> launch("server")).limit(3).toList();
    assertThat(first).allMatch(launcher -> launcher.awaitExit() == 0);

    eventually("there is a cache").until(() -> run("cli").contains("tools.aot"));
    assertThat(run("server")).contains("-XX:AOTCache=" + temp.resolve("cache"), "services.aot");
    assertThat(temp.resolve("rehearsals")).hasSize(1);
    assertThat(Files.getPosixFilePermissions(temp.resolve("cache/redoubt/aot")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));

    assumeTrue(Shell.succeeds("[ $(id -u) = 0 ]"));
    Shell.run("chown 1 \"$1\"", temp.resolve("cache/redoubt").toString());
    assertThat(run("server")).doesNotContain("AOTCache");
  }

  @Test
  void aCacheIsNotUsedWithAnotherJavaJarOrPlace() throws IOException {
    Files.createFile(temp.resolve("cache")); // So that none is made in the background.
    Path jar = home.resolve("lib/redoubt.jar");

    prepare();
    Files.writeString(home.resolve("runtime/release"), "JAVA_VERSION=\"25.0.1\"\n");
    assertThat(run("server")).doesNotContain("AOTCache");

    prepare();
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(run("server")).doesNotContain("AOTCache");

    prepare();
    Files.setLastModifiedTime(Files.writeString(jar, "new\n"), FileTime.fromMillis(0));
    assertThat(run("server")).doesNotContain("AOTCache");

    prepare();
    home = Files.move(home, temp.resolve("moved"));
    assertThat(run("server")).doesNotContain("AOTCache");
  }

  @Test
  void aFailedPreparationSaysWhy() throws IOException {
    Files.createFile(temp.resolve("broken"));
    Child failed = launch("prepare");

    assertThat(failed.awaitExit()).isOne();
    assertThat(failed.output())
        .isEqualTo("no such class\nredoubt: could not make the AOT caches\n");
  }

  private void prepare() {
    run("prepare");
    assertThat(run("server")).contains("-XX:AOTCache=" + home.resolve("lib/aot"));
  }

  private String run(String command) {
    Child launcher = launch(command);
    assertThat(launcher.awaitExit()).isZero();
    return launcher.output();
  }

  private Child launch(String command) {
    return processes.run(
        "env", "XDG_CACHE_HOME=" + temp.resolve("cache"), home + "/bin/redoubt", command);
  }
}
