package dev.redoubt.cli.bench.load;

import dev.redoubt.bytes.Memory;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * One connection's requests, laid out in native memory and sent round and round. The ring has each
 * template of the mix {@code depth} times, in a shuffled order, so the proportions are exact and a
 * batch never wraps.
 */
final class Batches {
  private final int depth;
  private final Template[] ring;
  private final int[] offsets;
  private final long address;
  private final ByteBuffer bytes;
  private int next;
  private int commands;

  Batches(List<Template> mix, int depth, long seed, Arena arena) {
    List<Template> order = new ArrayList<>();
    mix.forEach(template -> order.addAll(Collections.nCopies(depth, template)));
    Collections.shuffle(order, new Random(seed));
    this.depth = depth;
    ring = order.toArray(Template[]::new);
    offsets = new int[ring.length + 1];
    for (int i = 0; i < ring.length; i++) {
      offsets[i + 1] = Math.addExact(offsets[i], ring[i].length());
    }
    address = arena.allocate(offsets[ring.length]).address();
    bytes = Memory.view(address, offsets[ring.length]);
    for (int i = 0; i < ring.length; i++) {
      ring[i].copyTo(address + offsets[i]);
    }
  }

  /** The first {@code count} templates of the next batch. The one before must have been sent. */
  ByteBuffer next(int count) {
    int first = next;
    commands = 0;
    for (int i = first; i < first + count; i++) {
      ring[i].patch(address + offsets[i]);
      commands += ring[i].commands();
    }
    next = first + depth == ring.length ? 0 : first + depth;
    return bytes.limit(offsets[first + count]).position(offsets[first]);
  }

  /** How many commands the latest batch holds. */
  int commands() {
    return commands;
  }
}
