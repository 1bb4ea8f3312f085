package dev.redoubt.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What Jazzer calls. The arguments name a target and the folder of its corpus. */
public final class Fuzz {
  private static final Trials TRIALS = new Trials();
  private static Target target;

  private Fuzz() {}

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    target = Target.named(arguments[0]);
    List<byte[]> seeds = TRIALS.seedsOf(target);
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(arguments[1], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    TRIALS.run(target, input);
  }
}
