package dev.redoubt.server.command.sort;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.storage.Prefetcher;
import dev.redoubt.server.storage.memory.Blob;
import java.util.List;
import java.util.stream.Stream;

/**
 * The keys that some patterns lead to, for each item in turn. They are spelled and loaded a round
 * ahead of their use, so that their cache misses overlap.
 */
final class Keys {
  private static final int KEYS_PER_ROUND = 64;
  private static final int KEPT_BYTES = 16 * 1024;

  private final NativeBuffer blobs = new NativeBuffer();
  private final Slice[] round =
      Stream.generate(Slice::new).limit(KEYS_PER_ROUND).toArray(Slice[]::new);
  private final Items items;
  private List<Lookup> patterns = List.of();

  // The next key to spell.
  private int item;
  private int pattern;
  private int endItem;

  private int spelled;
  private int taken;

  Keys(Items items) {
    this.items = items;
  }

  /** Stands before the first key of a range of items, which excludes its end. */
  void open(List<Lookup> lookups, int from, int to) {
    patterns = lookups.stream().filter(Lookup::dependsOnElement).toList();
    item = from;
    pattern = 0;
    endItem = to;
    spelled = 0;
    taken = 0;
  }

  /** There must be one. It lasts until the next. */
  Slice next(Call call) {
    if (taken == spelled) {
      spellRound();
      loadRound(call);
    }
    return round[taken++];
  }

  void clear() {
    blobs.reset(KEPT_BYTES);
    patterns = List.of();
  }

  private void spellRound() {
    blobs.truncate(0);
    taken = 0;
    for (spelled = 0;
        spelled < KEYS_PER_ROUND && item < endItem && blobs.size() < KEPT_BYTES;
        spelled++) {
      patterns.get(pattern).spellKey(items.element(item), blobs);
      if (++pattern == patterns.size()) {
        pattern = 0;
        item++;
      }
    }
  }

  private void loadRound(Call call) {
    Prefetcher prefetcher = call.keyspace().prefetcher();
    long blob = blobs.address();
    for (int i = 0; i < spelled; i++, blob = Blob.end(blob)) {
      prefetcher.key(call.database(), Blob.read(blob, round[i]));
    }
    prefetcher.load();
  }
}
