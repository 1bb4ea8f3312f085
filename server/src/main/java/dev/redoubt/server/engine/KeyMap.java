package dev.redoubt.server.engine;

import dev.redoubt.bytes.Libc;
import dev.redoubt.bytes.Slice;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a feature remembers about some keys or channels. A name is bytes within a numbered space,
 * such as a database, and looking one up allocates nothing.
 */
public final class KeyMap<V> {
  /** A name with its value. The map owns the name's bytes until the item is removed. */
  public static final class Item<V> {
    private final Slice name = new Slice();
    private int space;
    private @Nullable V value;

    public int space() {
      return space;
    }

    public Slice name() {
      return name;
    }

    public V value() {
      return Objects.requireNonNull(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Item<?> item && space == item.space && name.contentEquals(item.name);
    }

    @Override
    public int hashCode() {
      return (int) name.hash() + space;
    }
  }

  private final Map<Item<V>, Item<V>> items = new LinkedHashMap<>();
  private final Item<V> probe = new Item<>();

  public int size() {
    return items.size();
  }

  public boolean isEmpty() {
    return items.isEmpty();
  }

  /** Oldest first. It must not be walked while items are added or removed. */
  public Iterable<Item<V>> items() {
    return items.values();
  }

  public @Nullable Item<V> find(int space, Slice name) {
    probe.space = space;
    probe.name.set(name);
    return items.get(probe);
  }

  public Item<V> findOrAdd(int space, Slice name, Supplier<V> newValue) {
    Item<V> item = find(space, name);
    if (item == null) {
      item = new Item<>();
      item.space = space;
      item.value = newValue.get();
      item.name.set(Libc.realloc(0, name.length() + 1L), name.length());
      name.copyTo(item.name.address());
      items.put(item, item);
    }
    return item;
  }

  /** The item must be in the map. */
  public void remove(Item<V> item) {
    items.remove(item);
    Libc.free(item.name.address());
    item.name.set(0, 0);
  }

  /** Of a map that is not empty. */
  public Item<V> oldest() {
    return items.values().iterator().next();
  }

  public void clear() {
    while (!isEmpty()) {
      remove(oldest());
    }
  }
}
