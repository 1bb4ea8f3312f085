package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import java.util.HashMap;
import java.util.Map;

/** Saves a string block by block. A write in place first has its blocks copied aside. */
final class StringSave extends PiecewiseSave {
  /** Of the longest string that is saved whole. */
  private static final int BLOCKS = 256;

  private final Allocator allocator;
  private final int length;
  private final int blockBytes;
  private final Map<Integer, Long> copiesByOffset = new HashMap<>();
  private final Slice view = new Slice();
  private int savedBytes;

  StringSave(Entry entry, Pieces pieces) {
    super(entry, pieces);
    allocator = entry.heap.allocator();
    length = entry.asString().length();
    blockBytes = Math.ceilDiv(entry.heap.limits().wholeSaveBytes, BLOCKS);
  }

  void beforeWrite(int offset, int bytes) {
    int end = Math.min(offset + bytes, length);
    for (int at = Math.max(offset - offset % blockBytes, savedBytes); at < end; at += blockBytes) {
      copiesByOffset.computeIfAbsent(
          at,
          start -> allocator.duplicate(live().asString().address() + start, blockLength(start)));
    }
  }

  @Override
  boolean saveNext() {
    if (savedBytes == length) {
      return false;
    }
    int bytes = blockLength(savedBytes);
    Long copy = copiesByOffset.remove(savedBytes);
    pieces.bytes(view.set(copy == null ? live().asString().address() + savedBytes : copy, bytes));
    if (copy != null) {
      allocator.free(copy, bytes);
    }
    savedBytes += bytes;
    return true;
  }

  private int blockLength(int offset) {
    return Math.min(blockBytes, length - offset);
  }
}
