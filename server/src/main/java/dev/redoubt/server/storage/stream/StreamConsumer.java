package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;

/**
 * A member of a {@link Group}. Its times, in Unix milliseconds, are this node's own observations:
 * like a key's last access, setting them is no change to the data.
 *
 * <pre>
 * | pending by ID | seen at (8) | active at (8) | name |
 * </pre>
 */
public final class StreamConsumer {
  /** When a consumer that has never been given an entry was active. */
  public static final long NEVER = -1;

  private static final int SEEN_AT = Index.HEADER_BYTES;
  private static final int ACTIVE_AT = SEEN_AT + Long.BYTES;
  static final int NAME = ACTIVE_AT + Long.BYTES;

  final long address;

  StreamConsumer(long address) {
    this.address = address;
  }

  public Slice name() {
    return Blob.read(address + NAME, new Slice());
  }

  /** When it last asked for entries. */
  public long seenAt() {
    return Memory.getLong(address + SEEN_AT);
  }

  public void setSeenAt(long time) {
    Memory.putLong(address + SEEN_AT, time);
  }

  /** When it last got one. */
  public long activeAt() {
    return Memory.getLong(address + ACTIVE_AT);
  }

  public void setActiveAt(long time) {
    Memory.putLong(address + ACTIVE_AT, time);
  }

  long footprintBytes(long samples) {
    return Index.footprintOfNamed(NAME, address) + Index.footprintBytes(pendingIndex(), samples);
  }

  long pendingIndex() {
    return address;
  }
}
