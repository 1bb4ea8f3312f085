package dev.redoubt.server.disk;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.Position;
import dev.redoubt.replication.log.ReplicationLog;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A place in the stream of writes, as the notes of a snapshot or a {@link Mark} give it. */
public record Bookmark(History history, long offset) {
  private static final String DATABASE = "repl-stream-db";
  private static final String ID = "repl-id";
  private static final String OFFSET = "repl-offset";
  private static final String EARLIER_ID = "redoubt-earlier-id";
  private static final String EARLIER_OFFSET = "redoubt-earlier-offset";

  /** The notes for data that stands at the end of {@code log}. */
  public static Map<String, String> notes(ReplicationLog log, int database, boolean diverged) {
    Map<String, String> notes = new LinkedHashMap<>();
    notes.put(DATABASE, Integer.toString(database));
    if (log.isActive() && !diverged) {
      notes.put(ID, log.history().id());
      notes.put(OFFSET, Long.toString(log.backlog().end()));
      Position earlier = log.history().branchedFrom();
      if (earlier != null) {
        notes.put(EARLIER_ID, earlier.historyId());
        notes.put(EARLIER_OFFSET, Long.toString(earlier.offset()));
      }
    }
    return notes;
  }

  static Map<String, String> notes(WriteStream stream) {
    return notes(stream.log(), stream.selectedDatabase(), stream.hasDiverged());
  }

  /** Returns null if the notes name no place. */
  public static @Nullable Bookmark in(Function<String, Optional<String>> notes) {
    Position place = position(notes, ID, OFFSET);
    if (place == null || notes.apply(DATABASE).isEmpty()) {
      return null;
    }
    Position earlier = position(notes, EARLIER_ID, EARLIER_OFFSET);
    return new Bookmark(new History(place.historyId(), earlier), place.offset());
  }

  public static int databaseIn(Function<String, Optional<String>> notes) {
    return notes.apply(DATABASE).map(Ints::tryParse).orElse(0);
  }

  private static @Nullable Position position(
      Function<String, Optional<String>> notes, String idName, String offsetName) {
    String id = notes.apply(idName).orElse("");
    long offset = notes.apply(offsetName).map(Longs::tryParse).orElse(-1L);
    return id.matches("\\w{" + History.ID_LENGTH + "}") && offset >= 0
        ? new Position(id, offset)
        : null;
  }
}
