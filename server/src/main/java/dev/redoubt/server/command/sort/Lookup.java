package dev.redoubt.server.command.sort;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.memory.Blob;
import org.jspecify.annotations.Nullable;

/**
 * A pattern that leads from an element to a value: {@code #} is the element itself, {@code user:*}
 * a string and {@code user:*->name} a field of a hash, with the element in place of the star.
 */
final class Lookup {
  private final Slice pattern;
  private final int star;
  private final int keyEnd;
  private final @Nullable Slice field;

  Lookup(Slice pattern) {
    this.pattern = pattern;
    int zero = pattern.indexOf(0, 0);
    Slice text = zero < 0 ? pattern : new Slice().set(pattern.address(), zero);
    star = text.indexOf('*', 0);
    int arrow = arrowIn(text, star + 1);
    boolean hasField = arrow >= 0 && arrow + 2 < text.length();
    keyEnd = hasField ? arrow : pattern.length();
    field =
        hasField
            ? new Slice().set(pattern.address() + arrow + 2, pattern.length() - arrow - 2)
            : null;
  }

  private static int arrowIn(Slice text, int from) {
    for (int i = from; i + 1 < text.length(); i++) {
      if (text.byteAt(i) == '-' && text.byteAt(i + 1) == '>') {
        return i;
      }
    }
    return -1;
  }

  boolean dependsOnElement() {
    return star >= 0;
  }

  /** Adds, as a blob, the key of a pattern that {@link #dependsOnElement}. */
  void spellKey(Slice element, NativeBuffer blobs) {
    int tail = keyEnd - star - 1;
    int length = Math.addExact(star + tail, element.length());
    long key = Blob.writePrefix(blobs.reserve(Blob.size(length)), length);
    Memory.copy(pattern.address(), key, star);
    element.copyTo(key + star);
    Memory.copy(pattern.address() + star + 1, key + length - tail, tail);
    blobs.advance(Blob.size(length));
  }

  /** For the item whose turn it is in {@code keys}. The value lasts until the next lookup. */
  @Nullable Slice find(Call call, Items items, int index, Keys keys) {
    if (star < 0) {
      return pattern.is("#") ? items.element(index) : null;
    }
    Entry entry = call.countRead(call.database().glance(keys.next(call)).touch());
    if (!entry.exists() || entry.type() != (field == null ? ValueType.STRING : ValueType.HASH)) {
      return null;
    }
    return field == null ? entry.asString().get() : entry.asHash().get(field);
  }
}
