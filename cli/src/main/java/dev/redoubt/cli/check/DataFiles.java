package dev.redoubt.cli.check;

import dev.redoubt.server.disk.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files that a path stands for. */
final class DataFiles {
  /** A manifest is malformed. */
  static final class BrokenLogException extends IOException {
    BrokenLogException(Path manifest, String problem) {
      super(manifest + ": " + problem);
    }
  }

  private DataFiles() {}

  /**
   * In the order of loading. A part of a log brings the others, without which it has no meaning.
   */
  static List<Path> of(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      List<Path> manifests = manifestsIn(path);
      if (manifests.size() != 1) {
        throw new IOException(
            "%s holds %d manifests, so name a file in it".formatted(path, manifests.size()));
      }
      return listedIn(manifests.getFirst());
    }
    if (!Files.isRegularFile(path)) {
      throw new NoSuchFileException(path.toString());
    }
    if (isManifest(path)) {
      return listedIn(path);
    }
    for (Path manifest : manifestsIn(path.resolveSibling(""))) {
      String log = nameOf(manifest).replace(Manifest.SUFFIX, ".");
      if (nameOf(path).startsWith(log) && listedIn(manifest).contains(path)) {
        return listedIn(manifest);
      }
    }
    return List.of(path);
  }

  private static List<Path> listedIn(Path manifest) throws BrokenLogException {
    try {
      return Manifest.read(manifest).live().stream()
          .map(part -> manifest.resolveSibling(part.name()))
          .toList();
    } catch (IOException e) {
      throw new BrokenLogException(manifest, String.valueOf(e.getMessage()));
    }
  }

  private static List<Path> manifestsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(DataFiles::isManifest).sorted().toList();
    }
  }

  private static boolean isManifest(Path file) {
    return nameOf(file).endsWith(Manifest.SUFFIX);
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
