package dev.redoubt.server.disk;

import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.group.LoadedLog;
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

  /** Says how the mark shows that the file before has lost its end, if it does. */
  @Nullable String gapBefore(Mark mark) {
    Bookmark place = mark.bookmark();
    if (place == null || fileHasMark || !isInHistoryOf(place)) {
      return null;
    }
    long missing = place.offset() - log.backlog().end();
    return missing > 0 ? "the file before it lacks its last " + missing + " bytes" : null;
  }

  void see(Mark mark) {
    Bookmark place = mark.bookmark();
    long end = log.backlog().end();
    if (place == null || place.history().id().equals(distrustedId)) {
      log.deactivate();
    } else if (isInHistoryOf(place)) {
      if (place.offset() != end) {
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

  /** Whether the log so far ends where the mark stands, or the mark does not tell. */
  boolean hasReached(Mark mark) {
    Bookmark place = mark.bookmark();
    return place == null || (isInHistoryOf(place) && log.backlog().end() == place.offset());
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

  private boolean isInHistoryOf(Bookmark place) {
    return log.isActive() && place.history().id().equals(log.history().id());
  }

  private void distrust() {
    distrustedId = log.history().id();
    log.deactivate();
  }
}
