package dev.redoubt.server.storage.stream;

import org.jspecify.annotations.Nullable;

/**
 * Which entries to remove from the start of a stream.
 *
 * @param maxLength how many entries may stay, unless there is a {@code minId}
 * @param minId the first ID that may stay
 * @param approximate whether to stop before a page of which some entries are to stay, unless each
 *     entry has to be looked at anyway for its references
 * @param limit stop before a page that would take the number removed past this; 0 for no limit
 */
public record Trim(
    long maxLength,
    @Nullable StreamId minId,
    boolean approximate,
    long limit,
    References references) {

  /** Whether an entry goes, when there are {@code length} from it to the stream's end. */
  boolean takes(StreamId id, long length) {
    return minId == null ? length > maxLength : id.isBefore(minId);
  }
}
