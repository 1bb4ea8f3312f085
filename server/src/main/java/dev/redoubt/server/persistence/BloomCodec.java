package dev.redoubt.server.persistence;

import static dev.redoubt.server.persistence.ModuleData.DOUBLE;
import static dev.redoubt.server.persistence.ModuleData.END;
import static dev.redoubt.server.persistence.ModuleData.STRING;
import static dev.redoubt.server.persistence.ModuleData.UNSIGNED;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.BloomValue;
import dev.redoubt.server.storage.bloom.Plan;

/**
 * Bloom filters in RDB, as the values of a module named {@code RedoubtBF}. So Redis's tools can
 * step over them, and Redis names what it cannot load. Each field follows a code for its kind.
 *
 * <pre>
 * filter | module's name (54 bits), version (10 bits) | error rate | expansion | layers | layer.. | 0 |
 * layer  | capacity | items | bits |
 * </pre>
 *
 * <p>The version also stands for how layers are sized and items are hashed.
 */
final class BloomCodec {
  private static final int VERSION = 1;
  private static final int VERSION_BITS = 10;

  /** In the URL alphabet of Base64, six bits a letter. */
  private static final long MODULE = 0x11_79DA_2E6E_D045L;

  private final RdbInput input;

  @SuppressWarnings("NullAway.Init") // The header sets it.
  private Plan plan;

  BloomCodec(RdbInput input) {
    this.input = input;
  }

  static void write(BloomValue filter, RdbOutput output) {
    output.writeLength(MODULE << VERSION_BITS | VERSION);
    output.writeLength(DOUBLE);
    output.writeDouble(filter.plan().errorRate());
    writeNumber(filter.plan().expansion(), output);
    writeNumber(filter.layers(), output);
    for (int i = 0; i < filter.layers(); i++) {
      writeNumber(filter.capacity(i), output);
      writeNumber(filter.items(i), output);
      output.writeLength(STRING);
      output.writeString(filter.bits(i));
    }
    output.writeLength(END);
  }

  private static void writeNumber(long number, RdbOutput output) {
    output.writeLength(UNSIGNED);
    output.writeLength(number);
  }

  /** Returns the number of layers that follow. */
  long readHeader() throws Starved {
    long id = input.readUnsigned();
    if (id >>> VERSION_BITS != MODULE) {
      throw new RdbException("values of the module " + ModuleData.name(id) + " are not supported");
    }
    long version = id - (MODULE << VERSION_BITS);
    if (version != VERSION) {
      throw new RdbException("Bloom filters of version " + version + " are not supported");
    }
    expect(DOUBLE);
    double errorRate = input.readDouble();
    require(errorRate > 0 && errorRate < 1);
    plan = new Plan(errorRate, (int) readNumber(0, Plan.MAX_EXPANSION));
    return readNumber(1, plan.maxLayers());
  }

  void readLayer(BloomValue filter, boolean isLast, Word word) throws Starved {
    long capacity = readNumber(1, plan.maxCapacity(filter.layers()));
    long items = readNumber(0, capacity);
    expect(STRING);
    Slice bits = input.readString(word);
    require(bits.length() == plan.bytes(filter.layers(), capacity));
    if (isLast) {
      expect(END);
    }
    filter.restoreLayer(plan, capacity, items, bits);
  }

  private long readNumber(long min, long max) throws Starved {
    expect(UNSIGNED);
    long number = input.readLength();
    require(number >= min && number <= max);
    return number;
  }

  private void expect(int kind) throws Starved {
    require(input.readLength() == kind);
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new RdbException("a Bloom filter is malformed");
    }
  }
}
