package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.server.storage.memory.Blob;

/**
 * The one block that holds a key. A short key with a short value costs six bytes more than they do.
 *
 * <pre>
 *              meta (4)
 * | key blob | encoding (5 bits) | timed | mark | spare | stamp (24 bits) | deadline (8) | value blob |
 *                                                                          only if timed
 * </pre>
 *
 * <p>The mark tells a {@link Snapshot} whether it still needs the key. The stamp is {@link
 * Usage}'s.
 */
final class KeyRecord {
  static final int META_BYTES = Integer.BYTES;
  static final int ENCODING_MASK = 0x1F;
  static final int TIMED = ENCODING_MASK + 1;
  static final int MARK = TIMED << 1;
  static final int STAMP_SHIFT = Byte.SIZE;
  static final int FLAGS_MASK = (1 << STAMP_SHIFT) - 1;

  private KeyRecord() {}

  static long metaAddress(long record) {
    return Blob.end(record);
  }

  static int meta(long record) {
    return Memory.getInt(metaAddress(record));
  }

  static Encoding encoding(int meta) {
    return Encoding.of(meta & ENCODING_MASK);
  }

  static int stamp(int meta) {
    return meta >>> STAMP_SHIFT;
  }

  /** From the start of the meta field to the value's blob. */
  static int valueOffset(int meta) {
    return META_BYTES + ((meta & TIMED) == 0 ? 0 : Long.BYTES);
  }

  static long deadline(long record) {
    return deadline(metaAddress(record), meta(record));
  }

  static long deadline(long metaAddress, int meta) {
    return (meta & TIMED) == 0 ? Entry.NEVER : Memory.getLong(metaAddress + META_BYTES);
  }

  static long earliestFieldDeadline(long record) {
    Encoding encoding = encoding(meta(record));
    return encoding.timesFields() ? TimedHash.earliest(encoding, value(record)) : Entry.NEVER;
  }

  static long value(long record) {
    long blob = valueBlob(record);
    return blob + Blob.prefixBytes(Blob.length(blob));
  }

  static long size(long record) {
    return Blob.end(valueBlob(record)) - record;
  }

  private static long valueBlob(long record) {
    return metaAddress(record) + valueOffset(meta(record));
  }
}
