package dev.redoubt.server.engine;

import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Slice;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a feature remembers about some keys or channels. A name is bytes within a numbered space,
 * such as a database.
 *
 * <p>Names come and go with every {@code WATCH} or tracked read, so a removed item is used again,
 * with its value, and the map makes no garbage. The items are themselves the links of the table's
 * chains, which spares each look-up the cache miss of a node.
 */
public final class KeyMap<V> {
  private static final int FIRST_CHAINS = 16;
  private static final int MAX_IDLE_CHAINS = 4096;
  private static final int MAX_SPARES = 64;

  /** The least room for a name, and the most that a spare item has. */
  private static final int USUAL_NAME_BYTES = 56;

  /** A name with its value. The map owns the name's bytes until the item is removed. */
  public static final class Item<V> {
    private final Slice name = new Slice();
    private final V value;
    private int space;
    private int hash;
    private @Nullable Item<V> nextInChain;
    private @Nullable Item<V> older;
    private @Nullable Item<V> newer;

    private Item(V value) {
      this.value = value;
    }

    public int space() {
      return space;
    }

    public Slice name() {
      return name;
    }

    public V value() {
      return value;
    }
  }

  private final Supplier<V> emptyValue;
  private final List<Item<V>> spares = new ArrayList<>();
  private @Nullable Item<V>[] chains = newChains(FIRST_CHAINS);
  private @Nullable Item<V> oldest;
  private @Nullable Item<V> newest;
  private int size;

  public KeyMap(Supplier<V> emptyValue) {
    this.emptyValue = emptyValue;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Oldest first. It must not be walked while items are added or removed. */
  public Iterable<Item<V>> items() {
    return () ->
        new Iterator<>() {
          private @Nullable Item<V> coming = oldest;

          @Override
          public boolean hasNext() {
            return coming != null;
          }

          @Override
          public Item<V> next() {
            Item<V> item = Objects.requireNonNull(coming);
            coming = item.newer;
            return item;
          }
        };
  }

  public @Nullable Item<V> find(int space, Slice name) {
    int hash = hash(space, name);
    for (Item<V> item = chains[chainOf(hash)]; item != null; item = item.nextInChain) {
      if (item.hash == hash && item.space == space && item.name.contentEquals(name)) {
        return item;
      }
    }
    return null;
  }

  public Item<V> findOrAdd(int space, Slice name) {
    Item<V> item = find(space, name);
    return item != null ? item : add(space, name);
  }

  /** The item must be in the map, and its value must be empty again. */
  public void remove(Item<V> item) {
    unchain(item);
    join(item.older, item.newer);
    item.older = null;
    item.newer = null;
    if (--size == 0 && chains.length > MAX_IDLE_CHAINS) {
      chains = newChains(FIRST_CHAINS);
    }
    if (spares.size() < MAX_SPARES && item.name.length() <= USUAL_NAME_BYTES) {
      spares.add(item);
    } else {
      free(item);
    }
  }

  /** Of a map that is not empty. */
  public Item<V> oldest() {
    return Objects.requireNonNull(oldest);
  }

  /** Drops every item, whatever its value holds. */
  public void clear() {
    items().forEach(KeyMap::free);
    chains = newChains(FIRST_CHAINS);
    join(null, null);
    size = 0;
  }

  private Item<V> add(int space, Slice name) {
    Item<V> item = spares.isEmpty() ? new Item<>(emptyValue.get()) : spares.removeLast();
    long block = item.name.address();
    if (block == 0 || name.length() > USUAL_NAME_BYTES) {
      block = Libc.realloc(block, Math.max(name.length(), USUAL_NAME_BYTES));
    }
    name.copyTo(block);
    item.name.set(block, name.length());
    item.space = space;
    item.hash = hash(space, name);
    if (++size > chains.length / 2) {
      chains = newChains(2 * chains.length);
      items().forEach(this::chain);
    }
    chain(item);
    join(newest, item);
    join(item, null);
    return item;
  }

  private void chain(Item<V> item) {
    item.nextInChain = chains[chainOf(item.hash)];
    chains[chainOf(item.hash)] = item;
  }

  private void unchain(Item<V> item) {
    Item<V> before = Objects.requireNonNull(chains[chainOf(item.hash)]);
    if (before.equals(item)) {
      chains[chainOf(item.hash)] = item.nextInChain;
    } else {
      while (!item.equals(before.nextInChain)) {
        before = Objects.requireNonNull(before.nextInChain);
      }
      before.nextInChain = item.nextInChain;
    }
    item.nextInChain = null;
  }

  /** Makes two items neighbours in age. Null stands for an end of the list. */
  private void join(@Nullable Item<V> older, @Nullable Item<V> newer) {
    if (older == null) {
      oldest = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      newest = older;
    } else {
      newer.older = older;
    }
  }

  private int chainOf(int hash) {
    return hash & (chains.length - 1);
  }

  private static int hash(int space, Slice name) {
    return (int) name.hash() + space;
  }

  private static void free(Item<?> item) {
    Libc.free(item.name.address());
    item.name.set(0, 0);
  }

  @SuppressWarnings("unchecked")
  private static <V> @Nullable Item<V>[] newChains(int count) {
    return (Item<V>[]) new Item<?>[count];
  }
}
