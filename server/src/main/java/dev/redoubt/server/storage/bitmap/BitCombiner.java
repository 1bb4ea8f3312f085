package dev.redoubt.server.storage.bitmap;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.util.Arrays;
import java.util.List;

/**
 * Combines strings bit by bit, as if the shorter ones went on with zeros.
 *
 * <p>It works a chunk at a time in arrays that stay in the first cache. The JIT turns a loop over
 * arrays into vector instructions, which it does not for native addresses that might overlap. A
 * chunk is read from all sources before it is written, so the target may be one of them.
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

  private static final int CHUNK_BYTES = 4096;

  private final byte[] result = new byte[CHUNK_BYTES];
  private final byte[] operand = new byte[CHUNK_BYTES];
  private final byte[] repeated = new byte[CHUNK_BYTES];

  public void combine(Operator operator, List<Slice> sources, Slice target) {
    for (int offset = 0; offset < target.length(); offset += CHUNK_BYTES) {
      int length = Math.min(CHUNK_BYTES, target.length() - offset);
      combineChunk(operator, sources, offset, length);
      Memory.copy(result, 0, target.address() + offset, length);
    }
  }

  private void combineChunk(Operator operator, List<Slice> sources, int offset, int length) {
    int start = operator.setsFirstAgainstOthers() ? 1 : 0;
    load(sources.get(start), offset, result, length);
    if (operator == Operator.ONE) {
      Arrays.fill(repeated, 0, length, (byte) 0);
    }
    for (int i = start + 1; i < sources.size(); i++) {
      load(sources.get(i), offset, operand, length);
      switch (operator) {
        case AND -> and(result, operand, length);
        case XOR -> xor(result, operand, length);
        case ONE -> unite(result, repeated, operand, length);
        default -> or(result, operand, length);
      }
    }
    if (operator.setsFirstAgainstOthers()) {
      load(sources.getFirst(), offset, operand, length);
    }
    switch (operator) {
      case NOT -> not(result, length);
      case DIFF -> notAnd(result, operand, length);
      case DIFF1 -> andNot(result, operand, length);
      case ANDOR -> and(result, operand, length);
      case ONE -> andNot(result, repeated, length);
      case AND, OR, XOR -> {}
    }
  }

  private static void load(Slice source, int offset, byte[] chunk, int length) {
    int present = Math.clamp(source.length() - offset, 0, length);
    Memory.copy(source.address() + offset, chunk, 0, present);
    Arrays.fill(chunk, present, length, (byte) 0);
  }

  private static void and(byte[] bits, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] &= other[i];
    }
  }

  private static void or(byte[] bits, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] |= other[i];
    }
  }

  private static void xor(byte[] bits, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] ^= other[i];
    }
  }

  private static void not(byte[] bits, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] = (byte) ~bits[i];
    }
  }

  private static void andNot(byte[] bits, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] = (byte) (bits[i] & ~other[i]);
    }
  }

  private static void notAnd(byte[] bits, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      bits[i] = (byte) (~bits[i] & other[i]);
    }
  }

  /** As {@link #or}, noting in {@code repeats} the bits that were set already. */
  private static void unite(byte[] bits, byte[] repeats, byte[] other, int length) {
    for (int i = 0; i < length; i++) {
      byte old = bits[i];
      byte added = other[i];
      repeats[i] = (byte) (repeats[i] | (old & added));
      bits[i] = (byte) (old | added);
    }
  }
}
