package dev.redoubt.bytes;

/** Bytes to read, whether they are on the heap or off it. */
public interface ByteSequence {
  /** From 0 to 255. */
  int byteAt(int index);
}
