package dev.redoubt.protocol.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes the small files that hold secrets. */
public final class PrivateFile {
  private PrivateFile() {}

  /** Leaves on disk either the old content or all of the new, which only the owner can read. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    // A temporary file is private from the start.
    Path draft = Files.createTempFile(folder, file.getFileName() + ".", ".new");
    try {
      Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel names = FileChannel.open(folder)) {
      names.force(true);
    }
  }
}
