package dev.redoubt.bytes;

/**
 * Austin Appleby's MurmurHash64A. Unlike {@link Slice#hash} it is the same in every process, and
 * stored data depends on it staying so.
 */
public final class Murmur {
  private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;
  private static final int SHIFT = 47;

  private Murmur() {}

  public static long hash(Slice bytes, long seed) {
    int tailBytes = bytes.length() % Long.BYTES;
    long tail = bytes.address() + bytes.length() - tailBytes;
    long hash = seed ^ (bytes.length() * MULTIPLIER);
    for (long word = bytes.address(); word < tail; word += Long.BYTES) {
      hash = (hash ^ (fold(Memory.getLong(word) * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
    }
    if (tailBytes > 0) {
      hash = (hash ^ Memory.getUpTo7(tail, tailBytes)) * MULTIPLIER;
    }
    return fold(fold(hash) * MULTIPLIER);
  }

  private static long fold(long bits) {
    return bits ^ (bits >>> SHIFT);
  }
}
