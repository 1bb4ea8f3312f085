package dev.redoubt.server.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a log goes from one file to the next. A rewrite switches files without waiting for the
 * disk, so a loss of power may keep the start of the new file and not the end of the old. Until the
 * old one is synced, every mark is {@link Mark#isAhead ahead}, and nothing behind the seam has been
 * promised to last. Once any other mark follows, a gap is damage.
 */
final class Seam {
  private static final String SELECT = "*2\r\n$6\r\nSELECT\r\n";
  private static final int PIECE_BYTES = 1024 * 1024;

  private @Nullable Mark firstMark;

  private Seam() {}

  /** Whether the log ends at {@code tail}, because a loss of power parted it from {@code rest}. */
  static boolean hasParted(Loader.Tail tail, List<Path> rest, PlaceFinder places)
      throws IOException {
    Seam seam = new Seam();
    for (Path file : rest) {
      if (!seam.isAllAhead(file)) {
        return false;
      }
    }
    return tail.tornBytes() > 0 || (seam.firstMark != null && !places.hasReached(seam.firstMark));
  }

  private boolean isAllAhead(Path file) throws IOException {
    boolean marked = false;
    try (LogReader reader = new LogReader(file, 0)) {
      while (true) {
        switch (reader.next(marked ? PIECE_BYTES : 1)) {
          case LogReader.Units units -> {
            if (!marked
                && !(units.commands() == 1 && units.bytes().toLatin1().startsWith(SELECT))) {
              return false;
            }
          }
          case LogReader.Annotation annotation -> {
            Mark mark = Loader.markIn(file, annotation);
            if (mark != null && !mark.isAhead()) {
              return false;
            }
            marked |= mark != null;
            firstMark = firstMark == null ? mark : firstMark;
          }
          case LogReader.Damage _ -> {
            return false;
          }
          case LogReader.End _, LogReader.TornTail _ -> {
            return true;
          }
        }
      }
    }
  }
}
