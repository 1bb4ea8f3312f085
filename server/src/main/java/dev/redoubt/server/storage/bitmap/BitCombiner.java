package dev.redoubt.server.storage.bitmap;

import static dev.redoubt.server.storage.bitmap.Strides.STRIDE_BYTES;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Combines strings bit by bit, as if the shorter ones went on with zeros.
 *
 * <p>It works a chunk at a time, so that partial results stay in the first cache. Only a chunk's
 * last step writes to the target, which may therefore be one of the sources.
 */
public final class BitCombiner {
  /** Which bits are set in the result. */
  public enum Operator {
    AND,
    OR,
    XOR,
    NOT,
    /** Those of the first source that no other has. */
    DIFF,
    /** Those of the other sources that the first lacks. */
    DIFF1,
    /** Those of the first source that another has too. */
    ANDOR,
    /** Those that exactly one source has. */
    ONE;

    public boolean setsFirstAgainstOthers() {
      return this == DIFF || this == DIFF1 || this == ANDOR;
    }
  }

  private static final int CHUNK_BYTES = 8192;

  private final MemorySegment partial = newChunk();
  private final MemorySegment padded = newChunk();
  private final MemorySegment repeated = newChunk();
  private final MemorySegment spare = newChunk();

  // The chunk in hand, whose length is rounded up to whole strides.
  private int offset;
  private int bytes;

  public void combine(Operator operator, List<Slice> sources, Slice target) {
    int length;
    for (offset = 0; offset < target.length(); offset += length) {
      // Chunks end where the target is aligned, since a store across two cache lines is slow.
      int misalignment = (int) (target.address() + offset) & (STRIDE_BYTES - 1);
      length = Math.min(CHUNK_BYTES - misalignment, target.length() - offset);
      bytes = Math.ceilDiv(length, STRIDE_BYTES) * STRIDE_BYTES;
      if (bytes == length) {
        combineChunk(operator, sources, target.address() + offset);
      } else {
        combineChunk(operator, sources, partial.address());
        Memory.copy(partial.address(), target.address() + offset, length);
      }
    }
  }

  private void combineChunk(Operator operator, List<Slice> sources, long target) {
    Slice first = sources.getFirst();
    switch (operator) {
      case AND, OR, XOR -> fold(operator, sources, 0, target);
      case NOT -> Strides.andNot(target, filled(spare, -1), chunk(first, padded), bytes);
      case DIFF -> Strides.andNot(target, chunk(first, spare), anyOther(sources), bytes);
      case DIFF1 -> Strides.andNot(target, anyOther(sources), chunk(first, spare), bytes);
      case ANDOR -> Strides.and(target, chunk(first, spare), anyOther(sources), bytes);
      case ONE -> exactlyOne(sources, target);
    }
  }

  private long anyOther(List<Slice> sources) {
    fold(Operator.OR, sources, 1, partial.address());
    return partial.address();
  }

  private void fold(Operator operator, List<Slice> sources, int from, long target) {
    int last = sources.size() - 1;
    long sofar = chunk(sources.get(from), partial);
    if (from == last) {
      Memory.copy(sofar, target, bytes);
    }
    for (int i = from + 1; i <= last; i++) {
      long next = chunk(sources.get(i), padded);
      long result = i == last ? target : partial.address();
      switch (operator) {
        case AND -> Strides.and(result, sofar, next, bytes);
        case XOR -> Strides.xor(result, sofar, next, bytes);
        default -> Strides.or(result, sofar, next, bytes);
      }
      sofar = result;
    }
  }

  private void exactlyOne(List<Slice> sources, long target) {
    long any = chunk(sources.getFirst(), partial);
    long several = filled(repeated, 0);
    for (int i = 1; i < sources.size(); i++) {
      long next = chunk(sources.get(i), padded);
      Strides.and(spare.address(), any, next, bytes);
      Strides.or(several, several, spare.address(), bytes);
      Strides.or(partial.address(), any, next, bytes);
      any = partial.address();
    }
    Strides.andNot(target, any, several, bytes);
  }

  /** Where a source's bytes for this chunk can be read: in {@code room} if they need padding. */
  private long chunk(Slice source, MemorySegment room) {
    int present = Math.clamp(source.length() - offset, 0, bytes);
    if (present == bytes) {
      return source.address() + offset;
    }
    Memory.copy(source.address() + offset, room.address(), present);
    Memory.fill(room.address() + present, bytes - present, 0);
    return room.address();
  }

  private long filled(MemorySegment room, int value) {
    Memory.fill(room.address(), bytes, value);
    return room.address();
  }

  private static MemorySegment newChunk() {
    return Arena.ofAuto().allocate(CHUNK_BYTES, STRIDE_BYTES);
  }
}
