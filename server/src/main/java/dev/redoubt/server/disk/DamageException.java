package dev.redoubt.server.disk;

import java.io.IOException;
import java.nio.file.Path;

/** A data file can be read, but not loaded past some place. */
public final class DamageException extends IOException {
  private final String finding;

  DamageException(Path file, long offset, String problem) {
    this(file, "%s, at offset %d: %s".formatted(file, offset, problem));
  }

  private DamageException(Path file, String finding) {
    super("%s. 'redoubt check %s' tells more".formatted(finding, file));
    this.finding = finding;
  }

  /** The file, the offset and what is wrong there. */
  public String finding() {
    return finding;
  }
}
