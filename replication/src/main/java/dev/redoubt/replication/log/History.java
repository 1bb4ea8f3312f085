package dev.redoubt.replication.log;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose writes a log holds. Each primary writes under an id of its own, and remembers where it left
 * its predecessor's, so that the predecessor's other replicas can resume from it.
 */
public record History(String id, @Nullable Position branchedFrom) {
  public static final int ID_LENGTH = 40;

  private static final SecureRandom RANDOM = new SecureRandom();

  public static String randomId() {
    byte[] bytes = new byte[ID_LENGTH / 2];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Whether the two are known to begin with the same writes. */
  public boolean isRelatedTo(History other) {
    return !Collections.disjoint(ids(), other.ids());
  }

  private List<String> ids() {
    return branchedFrom == null ? List.of(id) : List.of(id, branchedFrom.historyId());
  }

  History branch(String newId, long offset) {
    return new History(newId, new Position(id, offset));
  }

  boolean includes(Position position) {
    return position.historyId().equals(id)
        || (branchedFrom != null
            && position.historyId().equals(branchedFrom.historyId())
            && position.offset() <= branchedFrom.offset());
  }
}
