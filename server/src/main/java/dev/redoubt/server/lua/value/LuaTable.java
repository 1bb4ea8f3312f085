package dev.redoubt.server.lua.value;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A table, without its metamethods: an array for the keys from 1 up and a {@link HashPart} for the
 * rest.
 *
 * <p>The manual leaves open the order of {@code pairs} and the length of a table with holes, but
 * scripts come to depend on both, for instance by storing encoded JSON as a set member. So the
 * parts are sized as in the reference implementation, which gives the same answers: when the hash
 * part is full, the array becomes the largest power of two that would be more than half used.
 */
public final class LuaTable implements Reference {
  public static final String READ_ONLY = "Attempt to modify a readonly table";

  /** The position before the first entry and after the last. */
  public static final int NO_POSITION = -1;

  private static final int MAX_ARRAY_BITS = 26;

  private @Nullable Object[] array;
  private HashPart hash;
  private @Nullable LuaTable metatable;
  private boolean readOnly;

  public LuaTable() {
    this(Values.NONE, 0);
  }

  /** Takes over {@code elements} as the values of the keys from 1 up. */
  public LuaTable(@Nullable Object[] elements, int expectedOtherKeys) {
    array = elements;
    hash = HashPart.EMPTY.replacement(expectedOtherKeys);
  }

  public static LuaTable of(LuaString key, Object value) {
    LuaTable table = new LuaTable(Values.NONE, 1);
    table.put(key, value);
    return table;
  }

  /** A copy with other values, of a table that has no array. */
  LuaTable withValues(UnaryOperator<Object> replacement) {
    LuaTable copy = new LuaTable();
    copy.hash = hash.withValues(replacement);
    return copy;
  }

  @Override
  public String typeName() {
    return "table";
  }

  public @Nullable LuaTable metatable() {
    return metatable;
  }

  public void setMetatable(@Nullable LuaTable metatable) {
    requireWritable();
    this.metatable = metatable;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** Makes this table read-only, with its metatable and the tables among its values. */
  public LuaTable freeze() {
    if (!readOnly) {
      readOnly = true;
      for (int at = first(); at != NO_POSITION; at = after(at)) {
        if (valueAt(at) instanceof LuaTable inner) {
          inner.freeze();
        }
      }
      if (metatable != null) {
        metatable.freeze();
      }
    }
    return this;
  }

  public @Nullable Object get(@Nullable Object key) {
    if (key instanceof LuaString string) {
      return field(string);
    }
    if (key instanceof Double boxed) {
      // Only the slow path boxes the number again, so the JIT can drop the caller's box.
      double number = boxed;
      int index = (int) number;
      return index == number && isInArray(index) ? array[index - 1] : valueIn(hash.find(number));
    }
    return key == null ? null : valueIn(hash.find(key));
  }

  public @Nullable Object field(LuaString key) {
    return valueIn(hash.findString(key));
  }

  public @Nullable Object element(int index) {
    return isInArray(index) ? array[index - 1] : valueIn(hash.find((double) index));
  }

  /** Why {@link #set} would fail, or null. */
  public @Nullable String refusal(@Nullable Object key) {
    if (readOnly) {
      return READ_ONLY;
    }
    if (key == null) {
      return "table index is nil";
    }
    return key instanceof Double number && number.isNaN() ? "table index is NaN" : null;
  }

  public void set(@Nullable Object key, @Nullable Object value) {
    String refusal = refusal(key);
    if (refusal != null) {
      throw LuaError.plain(refusal);
    }
    put(requireNonNull(key), value);
  }

  public void setElement(int index, @Nullable Object value) {
    requireWritable();
    if (isInArray(index)) {
      array[index - 1] = value;
    } else {
      putBeyondArray((double) index, value);
    }
  }

  /** Stores even into a read-only table, under a key that is not NaN. */
  public void put(Object key, @Nullable Object value) {
    if (!(key instanceof Double boxed)) {
      putBeyondArray(key, value);
      return;
    }
    double number = boxed;
    int index = (int) number;
    if (index == number && isInArray(index)) {
      array[index - 1] = value;
    } else {
      putBeyondArray(number, value);
    }
  }

  /** An index whose value is not nil while the next one's is, or 0. */
  public int length() {
    int size = array.length;
    if (size > 0 && array[size - 1] == null) {
      return borderBetween(0, size);
    }
    if (hash == HashPart.EMPTY) {
      return size;
    }
    int present = size;
    int beyond = size + 1;
    while (element(beyond) != null) {
      if (beyond > Integer.MAX_VALUE / 2) {
        return firstBorder();
      }
      present = beyond;
      beyond *= 2;
    }
    return borderBetween(present, beyond);
  }

  /** Counts the entries. */
  public int size() {
    int entries = 0;
    for (int at = 0; at < capacity(); at++) {
      entries += valueAt(at) == null ? 0 : 1;
    }
    return entries;
  }

  /** How many positions a whole traversal passes. */
  public int capacity() {
    return array.length + hash.slots();
  }

  public int first() {
    return after(NO_POSITION);
  }

  /** The position of the next entry of a traversal. */
  public int after(int position) {
    for (int at = position + 1; at < capacity(); at++) {
      if (valueAt(at) != null) {
        return at;
      }
    }
    return NO_POSITION;
  }

  public Object keyAt(int position) {
    return position < array.length
        ? (Object) (position + 1.0)
        : requireNonNull(hash.key(position - array.length));
  }

  public @Nullable Object valueAt(int position) {
    return position < array.length ? array[position] : hash.value(position - array.length);
  }

  /** Where a traversal stands when it has reached {@code key}; nil is before the first. */
  public int positionOf(@Nullable Object key) {
    if (key == null) {
      return NO_POSITION;
    }
    int index = asIndex(key);
    if (isInArray(index)) {
      return index - 1;
    }
    int slot = hash.find(key);
    if (slot == HashPart.ABSENT) {
      throw LuaError.plain("invalid key to 'next'");
    }
    return array.length + slot;
  }

  private void requireWritable() {
    if (readOnly) {
      throw LuaError.plain(READ_ONLY);
    }
  }

  private @Nullable Object valueIn(int slot) {
    return slot == HashPart.ABSENT ? null : hash.value(slot);
  }

  private boolean isInArray(int index) {
    return index > 0 && index <= array.length;
  }

  /** The key as an integer, or 0 if it is none. */
  private static int asIndex(@Nullable Object key) {
    return key instanceof Double number && number.intValue() == number ? number.intValue() : 0;
  }

  private int borderBetween(int present, int absent) {
    int low = present;
    int high = absent;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (element(middle) == null) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }

  private int firstBorder() {
    int length = 0;
    while (element(length + 1) != null) {
      length++;
    }
    return length;
  }

  private void putBeyondArray(Object key, @Nullable Object value) {
    int slot = hash.find(key);
    if (slot != HashPart.ABSENT) {
      hash.setValue(slot, value);
    } else {
      add(key, value);
    }
  }

  /** Stores under a key that is absent. */
  private void add(Object key, @Nullable Object value) {
    int index = asIndex(key);
    if (isInArray(index)) {
      array[index - 1] = value;
    } else if (!hash.add(key, value)) {
      makeRoom(index);
      add(key, value);
    }
  }

  /** Resizes both parts for the present keys and a new one. */
  private void makeRoom(int newIndex) {
    int size = 1 << MAX_ARRAY_BITS;
    int inArray = countIndexesUpTo(size, newIndex);
    while (size > 0 && inArray <= size / 2) {
      size = HashPart.powerOfTwoFor(inArray);
      inArray = size == 0 ? 0 : countIndexesUpTo(size, newIndex);
    }
    resize(size, size() + 1 - inArray);
  }

  private int countIndexesUpTo(int limit, int newIndex) {
    int count = newIndex > 0 && newIndex <= limit ? 1 : 0;
    for (int i = 0; i < Math.min(limit, array.length); i++) {
      count += array[i] == null ? 0 : 1;
    }
    for (int slot = 0; slot < hash.slots(); slot++) {
      int index = hash.value(slot) == null ? 0 : asIndex(hash.key(slot));
      count += index > 0 && index <= limit ? 1 : 0;
    }
    return count;
  }

  /** Allocates first, so that running out of memory leaves the table as it was. */
  private void resize(int arraySize, int otherKeys) {
    @Nullable Object[] oldArray = array;
    HashPart oldHash = hash;
    HashPart newHash = hash.replacement(otherKeys);
    if (arraySize != oldArray.length) {
      array = Heap.values(arraySize);
      System.arraycopy(oldArray, 0, array, 0, Math.min(arraySize, oldArray.length));
    }
    hash = newHash;
    for (int i = arraySize; i < oldArray.length; i++) {
      if (oldArray[i] != null) {
        add(i + 1.0, oldArray[i]);
      }
    }
    for (int slot = oldHash.slots() - 1; slot >= 0; slot--) {
      if (oldHash.value(slot) != null) {
        add(requireNonNull(oldHash.key(slot)), oldHash.value(slot));
      }
    }
  }
}
