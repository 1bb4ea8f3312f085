package dev.redoubt.server.storage.bloom;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Murmur;
import dev.redoubt.bytes.Slice;

/**
 * The bits that stand for one item in each layer. Two hashes of the item start a SplitMix64
 * sequence, whose numbers are as good as independent; plain double hashing is not, and spoils the
 * error rate of small layers.
 *
 * <p>Filters are saved and replicated, so no release may change which bits these are.
 */
public final class Fingerprint {
  private static final long START_SEED = 0x5265_646F_7562_7421L;
  private static final long STEP_SEED = 0x426C_6F6F_6D20_7631L;

  private long start;
  private long step;

  public void take(Slice item) {
    start = Murmur.hash(item, START_SEED);
    step = Murmur.hash(item, STEP_SEED) | 1;
  }

  public boolean isIn(int layer, Slice bits, int probes) {
    for (int probe = 0; probe < probes; probe++) {
      long bit = bit(layer, probe, bits);
      if ((Memory.getByte(bits.address() + (bit >>> 3)) & (1 << (bit & 7))) == 0) {
        return false;
      }
    }
    return true;
  }

  public void putIn(int layer, Slice bits, int probes) {
    for (int probe = 0; probe < probes; probe++) {
      long bit = bit(layer, probe, bits);
      long address = bits.address() + (bit >>> 3);
      Memory.putByte(address, Memory.getByte(address) | (1 << (bit & 7)));
    }
  }

  private long bit(int layer, int probe, Slice bits) {
    long x = start + step * (((long) layer << Integer.SIZE) + probe);
    x = (x ^ (x >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
    x = (x ^ (x >>> 27)) * 0x94D0_49BB_1331_11EBL;
    return Math.unsignedMultiplyHigh(x ^ (x >>> 31), (long) bits.length() * Byte.SIZE);
  }
}
