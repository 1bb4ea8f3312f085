package dev.redoubt.server.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Aside asides} that full syncs make of one node's files. Nobody asks for them, so they
 * are the only ones that could fill the disk unwatched.
 */
final class ReplacedData {
  private static final Logger LOG = LoggerFactory.getLogger(ReplacedData.class);

  private record Kept(Path folder, long bytes) {}

  private final Drive drive;
  private final Path dir;
  private final Path snapshotName;
  private final String nameEnding;

  ReplacedData(Drive drive, Path snapshot) {
    this.drive = drive;
    dir = requireNonNull(snapshot.getParent());
    snapshotName = snapshot.getFileName();
    nameEnding = "-replaced-" + snapshotName;
  }

  Aside newAside() {
    return new Aside(drive, dir, nameEnding, "a full sync has brought another history");
  }

  /**
   * Deletes the oldest while together they take more room than is free. The newest stays, and so
   * does the largest, which is the one to want after a primary has come back empty again and again.
   */
  void thinOut() throws IOException {
    List<Kept> all = oldestFirst();
    if (all.isEmpty()) {
      return;
    }
    Kept largest = Collections.max(all, Comparator.comparingLong(Kept::bytes));
    long total = all.stream().mapToLong(Kept::bytes).sum();
    for (Kept kept : all.subList(0, all.size() - 1)) {
      if (!kept.equals(largest) && total > drive.freeBytes(dir)) {
        LOG.warn("Deleting {}, because files kept aside are filling the disk", kept.folder);
        for (Path path : contents(kept.folder).reversed()) {
          drive.delete(path);
        }
        total -= kept.bytes;
      }
    }
  }

  /** One that a node has been started on is somebody's now. */
  private List<Kept> oldestFirst() throws IOException {
    List<Kept> found = new ArrayList<>();
    try (Stream<Path> all = Files.list(dir)) {
      for (Path folder : all.filter(this::isOurs).sorted().toList()) {
        if (!Files.exists(FileClaim.fileFor(folder.resolve(snapshotName)))) {
          found.add(new Kept(folder, Startup.sizeOf(contents(folder))));
        }
      }
    }
    return found;
  }

  private boolean isOurs(Path folder) {
    return folder.getFileName().toString().matches("aside-[-.\\d]+" + Pattern.quote(nameEnding));
  }

  /** A folder comes before what is in it. */
  private static List<Path> contents(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.toList();
    }
  }
}
