package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder in {@code dir} for files that must not be loaded and must not be lost. They keep their
 * layout, so a node can be started on it. It is made when the first file comes.
 */
final class Aside {
  private static final Logger LOG = LoggerFactory.getLogger(Aside.class);
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("'aside-'uuuuMMdd-HHmmss.SSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Drive drive;
  private final Path dir;
  private final Path folder;
  private final String reason;

  Aside(Drive drive, Path dir, String nameEnding, String reason) {
    this.drive = drive;
    this.dir = dir;
    this.reason = reason;
    folder = dir.resolve(NAME.format(Instant.now()) + nameEnding);
  }

  /** Does nothing if there is no such file. */
  void keep(Path file) throws IOException {
    if (Files.exists(file)) {
      Path kept = folder.resolve(dir.relativize(file));
      drive.makeFolder(folder);
      drive.makeFolder(requireNonNull(kept.getParent()));
      drive.move(file, kept);
      drive.syncNameOf(file);
      LOG.warn("Kept {} aside in {}, because {}", dir.relativize(file), folder, reason);
    }
  }
}
