package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.bloom.Fingerprint;
import dev.redoubt.server.storage.bloom.Plan;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;

/**
 * A key seen as a scalable Bloom filter: layers of bits that follow a {@link Plan}, of which only
 * the newest takes items.
 *
 * <pre>
 * value  | error rate (8) | expansion (4) | layers (4) | layer | layer ..
 * layer  | address of its bits (8) | their bytes (4) | capacity (8) | items (8) | probes (4) |
 * </pre>
 */
public final class BloomValue {
  public enum Outcome {
    ADDED,
    /** Or so it seems. */
    PRESENT,
    FULL
  }

  private static final int ERROR_RATE = 0;
  private static final int EXPANSION = ERROR_RATE + Double.BYTES;
  private static final int LAYERS = EXPANSION + Integer.BYTES;
  private static final int FIRST_LAYER = LAYERS + Integer.BYTES;

  private static final int BITS = 0;
  private static final int BYTES = BITS + Long.BYTES;
  private static final int CAPACITY = BYTES + Integer.BYTES;
  private static final int ITEMS = CAPACITY + Long.BYTES;
  private static final int PROBES = ITEMS + Long.BYTES;
  private static final int LAYER_BYTES = PROBES + Integer.BYTES;

  static final Structure STRUCTURE =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          for (int i = 0; i < Memory.getInt(header + LAYERS); i++) {
            long layer = layer(header, i);
            heap.allocator().free(Memory.getLong(layer + BITS), Memory.getInt(layer + BYTES));
          }
          return true;
        }

        @Override
        public void duplicate(Heap heap, long header) {
          for (int i = 0; i < Memory.getInt(header + LAYERS); i++) {
            long layer = layer(header, i);
            long bits = Memory.getLong(layer + BITS);
            Memory.putLong(
                layer + BITS, heap.allocator().duplicate(bits, Memory.getInt(layer + BYTES)));
          }
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          for (int i = 0; i < Memory.getInt(header + LAYERS); i++) {
            long layer = layer(header, i);
            relocation.moveAt(layer + BITS, Memory.getInt(layer + BYTES));
          }
          return true;
        }

        @Override
        public long footprintBytes(long header, long samples) {
          long bytes = 0;
          for (int i = 0; i < Memory.getInt(header + LAYERS); i++) {
            bytes += SizeClasses.roundUp(Memory.getInt(layer(header, i) + BYTES));
          }
          return bytes;
        }

        @Override
        public boolean beginsWithTable() {
          return false;
        }
      };

  private final Entry entry;
  private final Fingerprint fingerprint = new Fingerprint();
  private final Slice view = new Slice();

  BloomValue(Entry entry) {
    this.entry = entry;
  }

  /** 0 while the key is missing. */
  public int layers() {
    return entry.exists() ? Memory.getInt(entry.value() + LAYERS) : 0;
  }

  /** Of a key that exists. */
  public Plan plan() {
    return new Plan(
        Memory.getDouble(entry.value() + ERROR_RATE), Memory.getInt(entry.value() + EXPANSION));
  }

  public long capacity() {
    return sum(CAPACITY);
  }

  /** How many additions were of items that seemed new. */
  public long items() {
    return sum(ITEMS);
  }

  /** The memory that the filter takes. */
  public long bytes() {
    long bytes = entry.valueLength();
    for (int i = 0; i < layers(); i++) {
      bytes += bits(i).length();
    }
    return bytes;
  }

  public long capacity(int layer) {
    return Memory.getLong(layer(layer) + CAPACITY);
  }

  public long items(int layer) {
    return Memory.getLong(layer(layer) + ITEMS);
  }

  /** Valid until the next call. */
  public Slice bits(int layer) {
    return view.set(Memory.getLong(layer(layer) + BITS), Memory.getInt(layer(layer) + BYTES));
  }

  public boolean mightContain(Slice item) {
    fingerprint.take(item);
    for (int i = layers() - 1; i >= 0; i--) {
      if (fingerprint.isIn(i, bits(i), probes(i))) {
        return true;
      }
    }
    return false;
  }

  /** To a key that exists. */
  public Outcome add(Slice item) {
    if (mightContain(item)) {
      return Outcome.PRESENT;
    }
    int newest = layers() - 1;
    if (items(newest) == capacity(newest)) {
      Plan plan = plan();
      if (layers() == plan.maxLayers()) {
        return Outcome.FULL;
      }
      long wanted = capacity(newest) * plan.expansion();
      newest++;
      addLayer(plan, Math.min(wanted, plan.maxCapacity(newest)));
    }
    entry.beforeChange();
    fingerprint.putIn(newest, bits(newest), probes(newest));
    Memory.putLong(layer(newest) + ITEMS, items(newest) + 1);
    return Outcome.ADDED;
  }

  /** Creates the key if it is missing. The plan must allow the layer and its capacity. */
  public void addLayer(Plan plan, long capacity) {
    int index = layers();
    int bytes = plan.bytes(index, capacity);
    long bits = entry.heap.allocator().allocate(bytes);
    Memory.fill(bits, bytes, 0);
    if (index == 0) {
      long header = entry.recode(Encoding.BLOOM, FIRST_LAYER);
      Memory.putDouble(header + ERROR_RATE, plan.errorRate());
      Memory.putInt(header + EXPANSION, plan.expansion());
    }
    long layer = entry.splice(entry.valueLength(), 0, LAYER_BYTES);
    Memory.putInt(entry.value() + LAYERS, index + 1);
    Memory.putLong(layer + BITS, bits);
    Memory.putInt(layer + BYTES, bytes);
    Memory.putLong(layer + CAPACITY, capacity);
    Memory.putLong(layer + ITEMS, 0);
    Memory.putInt(layer + PROBES, plan.probes(index));
  }

  /** As {@link #addLayer}, with saved content of the size that the plan gives the layer. */
  public void restoreLayer(Plan plan, long capacity, long items, Slice bits) {
    addLayer(plan, capacity);
    bits.copyTo(bits(layers() - 1).address());
    Memory.putLong(layer(layers() - 1) + ITEMS, items);
  }

  private int probes(int layer) {
    return Memory.getInt(layer(layer) + PROBES);
  }

  private long sum(int field) {
    long sum = 0;
    for (int i = 0; i < layers(); i++) {
      sum += Memory.getLong(layer(i) + field);
    }
    return sum;
  }

  private long layer(int index) {
    return layer(entry.value(), index);
  }

  private static long layer(long header, int index) {
    return header + FIRST_LAYER + (long) index * LAYER_BYTES;
  }
}
