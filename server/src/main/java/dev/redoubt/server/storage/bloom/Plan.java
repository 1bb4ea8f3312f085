package dev.redoubt.server.storage.bloom;

/**
 * How a filter grows. When its newest layer is full it gets another, {@code expansion} times as
 * large; with an expansion of 0 it has only one.
 *
 * <p>An item is taken as present if any layer has it, so the layers' error rates add up. Layer n,
 * from 1, gets the share 1 / (n (n + 1)) of the filter's. These sum to less than one however many
 * there are, and unlike halving shares they cost late layers only a few more bits an item.
 *
 * <p>A replica works out new layers for itself, so no release may change these results.
 */
public record Plan(double errorRate, int expansion) {
  public static final int MAX_EXPANSION = 32_768;

  /** Every look-up goes through all layers. A filter that has this many is full. */
  public static final int MAX_LAYERS = 1024;

  /** A layer is cleared, copied and saved in one step. Layers stop growing at this size. */
  public static final int MAX_LAYER_BYTES = 512 * 1024 * 1024;

  /** Above this rate a filter is not worth asking, so a higher one is lowered to it. */
  private static final double MAX_ERROR_RATE = 0.25;

  public Plan {
    errorRate = Math.min(errorRate, MAX_ERROR_RATE);
  }

  public int maxLayers() {
    return expansion == 0 ? 1 : MAX_LAYERS;
  }

  /** How many bits an item has in a layer. Layers are numbered from 0. */
  public int probes(int layer) {
    return (int) Math.round(-logErrorRate(layer) / StrictMath.log(2));
  }

  /** The most items that a layer can be made for. */
  public long maxCapacity(int layer) {
    return (long) (MAX_LAYER_BYTES * (double) Byte.SIZE / bitsPerItem(layer)) - 1;
  }

  /** Whole words, with room for one more item, since chance weighs more in a small layer. */
  public int bytes(int layer, long capacity) {
    double words = Math.ceil((double) (capacity + 1) * bitsPerItem(layer) / Long.SIZE);
    return (int) Math.min(words * Long.BYTES, MAX_LAYER_BYTES);
  }

  /** Items that are wrongly taken as present are not counted, so a layer sees that many more. */
  private double bitsPerItem(int layer) {
    int probes = probes(layer);
    double shareOfBitsSet = StrictMath.exp(logErrorRate(layer) / probes);
    return (1 + errorRate) * -probes / StrictMath.log1p(-shareOfBitsSet);
  }

  private double logErrorRate(int layer) {
    double shares = expansion == 0 ? 1 : (layer + 1.0) * (layer + 2.0);
    return StrictMath.log(errorRate) - StrictMath.log(shares);
  }
}
