package dev.redoubt.server.storage.bitmap;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * Combines strings bit by bit, as if the shorter ones went on with zeros.
 *
 * <p>It builds the result a chunk at a time in an array that stays in the first cache. The JIT
 * turns a loop that writes an array into vector instructions, and not one that writes native
 * memory, which might overlap what it reads. A chunk is read from all sources before it is written,
 * so the target may be one of them.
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

  private final long[] result = new long[CHUNK_BYTES / Long.BYTES];
  private final long[] repeated = new long[CHUNK_BYTES / Long.BYTES];
  private final MemorySegment padded = Arena.ofAuto().allocate(CHUNK_BYTES);

  // The chunk in hand.
  private int offset;
  private int words;

  public void combine(Operator operator, List<Slice> sources, Slice target) {
    for (offset = 0; offset < target.length(); offset += CHUNK_BYTES) {
      int length = Math.min(CHUNK_BYTES, target.length() - offset);
      words = Math.ceilDiv(length, Long.BYTES);
      combineChunk(operator, sources);
      Memory.copy(result, target.address() + offset, length);
    }
  }

  private void combineChunk(Operator operator, List<Slice> sources) {
    int start = operator.setsFirstAgainstOthers() ? 1 : 0;
    Memory.copy(chunk(sources.get(start)), result, words * Long.BYTES);
    if (operator == Operator.ONE) {
      Arrays.fill(repeated, 0, words, 0);
    }
    for (int i = start + 1; i < sources.size(); i++) {
      long other = chunk(sources.get(i));
      switch (operator) {
        case AND -> and(result, other, words);
        case XOR -> xor(result, other, words);
        case ONE -> orNotingRepeats(result, repeated, other, words);
        default -> or(result, other, words);
      }
    }
    switch (operator) {
      case NOT -> not(result, words);
      case DIFF -> {
        not(result, words);
        and(result, chunk(sources.getFirst()), words);
      }
      case DIFF1 -> andNot(result, chunk(sources.getFirst()), words);
      case ANDOR -> and(result, chunk(sources.getFirst()), words);
      case ONE -> clear(result, repeated, words);
      case AND, OR, XOR -> {}
    }
  }

  /** Where a source's words for this chunk can be read, until the next call. */
  private long chunk(Slice source) {
    int wanted = words * Long.BYTES;
    int present = Math.clamp(source.length() - offset, 0, wanted);
    if (present == wanted) {
      return source.address() + offset;
    }
    Memory.copy(source.address() + offset, padded.address(), present);
    Memory.fill(padded.address() + present, wanted - present, 0);
    return padded.address();
  }

  private static void and(long[] bits, long other, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] &= word(other, i);
    }
  }

  private static void andNot(long[] bits, long other, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] &= ~word(other, i);
    }
  }

  private static void or(long[] bits, long other, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] |= word(other, i);
    }
  }

  private static void xor(long[] bits, long other, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] ^= word(other, i);
    }
  }

  private static void orNotingRepeats(long[] bits, long[] repeats, long other, int words) {
    for (int i = 0; i < words; i++) {
      long old = bits[i];
      long added = word(other, i);
      repeats[i] |= old & added;
      bits[i] = old | added;
    }
  }

  private static void not(long[] bits, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] = ~bits[i];
    }
  }

  private static void clear(long[] bits, long[] unwanted, int words) {
    for (int i = 0; i < words; i++) {
      bits[i] &= ~unwanted[i];
    }
  }

  private static long word(long address, int index) {
    return Memory.getLong(address + (long) index * Long.BYTES);
  }
}
