package dev.redoubt.server.disk;

import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.group.LoadedLog;
import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.ReplicationLog;
import org.jspecify.annotations.Nullable;

/**
 * Follows a log's {@link Mark marks} and bytes as it loads, so that the replication log ends up
 * where it stood, backlog and all. When in doubt it leaves that inactive, which costs a full sync.
 */
final class PlaceFinder {
  private final ReplicationLog log;
  private @Nullable Mark last;
  private boolean fileHasMark;

  /** The history of a log that somebody has edited or added to. */
  private String distrustedId = "";

  PlaceFinder(ReplicationLog log) {
    this.log = log;
  }

  void beginFile() {
    fileHasMark = false;
  }

  /**
   * Takes in a mark.
   *
   * @throws IllegalArgumentException if it shows that the file before has lost its end
   */
  void see(Mark mark) {
    Bookmark place = mark.bookmark();
    History history = log.history();
    long end = log.backlog().end();
    if (place == null || place.history().id().equals(distrustedId)) {
      log.deactivate();
    } else if (log.isActive() && place.history().id().equals(history.id())) {
      if (place.offset() > end && !fileHasMark) {
        throw new IllegalArgumentException(
            "the file before it lacks its last " + (place.offset() - end) + " bytes");
      } else if (place.offset() != end) {
        distrust();
      }
    } else if (log.isActive()
        && place.offset() == end
        && log.position().equals(place.history().branchedFrom())) {
      log.continueAs(place.history().id());
    } else {
      log.restore(place.history(), place.offset());
    }
    last = mark;
    fileHasMark = true;
  }

  void see(Slice units) {
    if (fileHasMark && last != null && last.isStop()) {
      distrust();
      last = null;
    } else if (fileHasMark && log.isActive()) {
      log.backlog().append(units.address(), units.length());
    }
  }

  /** For a file that was not empty. */
  void endFile() {
    if (!fileHasMark) {
      distrust();
      last = null;
    }
  }

  boolean expectsFailures() {
    return last != null && last.isDiverged();
  }

  LoadedLog loadedLog() {
    if (last == null || !last.provesComplete() || !log.isActive()) {
      return LoadedLog.DOUBTFUL;
    }
    return last.isStop() ? LoadedLog.CLEANLY_STOPPED : LoadedLog.ALL_WRITTEN;
  }

  private void distrust() {
    distrustedId = log.history().id();
    log.deactivate();
  }
}
