package dev.redoubt.server.storage.stream;

import static dev.redoubt.server.storage.stream.Group.UNKNOWN;

import java.util.OptionalLong;

/**
 * Works out how far a group has read without counting entries. That is possible only where no entry
 * has been deleted from the stretch in question, and clients expect to be told so.
 */
public final class Progress {
  private Progress() {}

  static OptionalLong lag(StreamValue stream, StreamId position, long entriesRead) {
    if (stream.entriesAdded() == 0 || stream.length() == 0) {
      return OptionalLong.of(0);
    }
    if (position.isBefore(stream.firstId()) && isWithoutGaps(stream)) {
      return OptionalLong.of(stream.length());
    }
    long read =
        entriesRead != UNKNOWN && !hasGapsFrom(stream, position)
            ? entriesRead
            : addedUpTo(stream, position);
    return read == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(stream.entriesAdded() - read);
  }

  /** The count of entries read once a group has moved from {@code position} to the next entry. */
  static long readAfterStep(
      StreamValue stream, StreamId position, long entriesRead, StreamId next) {
    if (entriesRead != UNKNOWN
        && !position.isBefore(stream.firstId())
        && !hasGapsFrom(stream, position)) {
      return entriesRead + 1;
    }
    return stream.entriesAdded() == 0 ? entriesRead : addedUpTo(stream, next);
  }

  /** How many entries were ever added up to {@code id}. It is known at the stream's two ends. */
  public static long addedUpTo(StreamValue stream, StreamId id) {
    long added = stream.entriesAdded();
    if (added == 0 || (stream.length() == 0 && !stream.lastId().isBefore(id))) {
      return added;
    }
    if (!id.isMin() && id.isBefore(stream.maxDeletedId())) {
      return UNKNOWN;
    }
    if (!id.isBefore(stream.lastId())) {
      return id.equals(stream.lastId()) ? added : UNKNOWN;
    }
    if (!isWithoutGaps(stream) || stream.firstId().isBefore(id)) {
      return UNKNOWN;
    }
    return added - stream.length() + (id.equals(stream.firstId()) ? 1 : 0);
  }

  private static boolean isWithoutGaps(StreamValue stream) {
    return stream.maxDeletedId().isBefore(stream.firstId());
  }

  private static boolean hasGapsFrom(StreamValue stream, StreamId id) {
    return !stream.maxDeletedId().isMin() && !stream.maxDeletedId().isBefore(id);
  }
}
