package dev.redoubt.server.lua.value;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a table that are not in its array: a chained scatter table with Brent's variation
 * (Ierusalimschy, de Figueiredo and Celes, "The Implementation of Lua 5.0", 2005). Chains run
 * through the slots themselves, and a key that sits in another's home slot makes way for it. A key
 * whose value is cleared keeps its slot, so a traversal may clear keys as it goes.
 *
 * <p>Keys are placed by the reference implementation's hashes, which fix the order of {@code pairs}
 * but which anyone can make collide, as in JSON that a script decodes. So a part whose chain grows
 * long takes no more keys, and those that replace it use a secret hash.
 */
final class HashPart {
  static final int ABSENT = -1;

  /** Has one slot so that look-ups need no special case, but never takes a key. */
  static final HashPart EMPTY = new HashPart(1, false);

  /** Chance makes no chain this long. */
  private static final int MAX_CHAIN = 64;

  private static final class Secret {
    private static final SecureRandom RANDOM = new SecureRandom();
    static final HashFunction HASH = Hashing.sipHash24(RANDOM.nextLong(), RANDOM.nextLong());
  }

  /** Each slot's key, then its value. */
  private final @Nullable Object[] pairs;

  private final int[] successors;

  /** No slot from here on is free. */
  private int freeBelow;

  private final boolean isSecret;
  private boolean hasLongChain;

  private HashPart(int slots, boolean isSecret) {
    this.isSecret = isSecret;
    pairs = Heap.values(2L * slots);
    successors = new int[slots];
    Arrays.fill(successors, ABSENT);
    freeBelow = slots;
  }

  private HashPart(HashPart original) {
    isSecret = original.isSecret;
    hasLongChain = original.hasLongChain;
    pairs = original.pairs.clone();
    successors = original.successors.clone();
    freeBelow = original.freeBelow;
  }

  HashPart withValues(UnaryOperator<Object> replacement) {
    HashPart copy = this == EMPTY ? EMPTY : new HashPart(this);
    for (int slot = 0; slot < slots(); slot++) {
      Object value = value(slot);
      if (value != null) {
        copy.setValue(slot, replacement.apply(value));
      }
    }
    return copy;
  }

  /** An empty part to take this one's place. */
  HashPart replacement(int keys) {
    return keys == 0 ? EMPTY : new HashPart(powerOfTwoFor(keys), isSecret || hasLongChain);
  }

  /** The least that is at least {@code count}, or 0 for 0. */
  static int powerOfTwoFor(int count) {
    return count == 0 ? 0 : Integer.highestOneBit(2 * count - 1);
  }

  int slots() {
    return successors.length;
  }

  @Nullable Object key(int slot) {
    return pairs[2 * slot];
  }

  @Nullable Object value(int slot) {
    return pairs[2 * slot + 1];
  }

  void setValue(int slot, @Nullable Object value) {
    pairs[2 * slot + 1] = value;
  }

  /** Most keys are constants, and are found where they were the last time without being read. */
  @SuppressWarnings("ReferenceEquality")
  int findString(LuaString key) {
    int guess = key.lastSlot;
    return 2 * guess < pairs.length && pairs[2 * guess] == key ? guess : search(key);
  }

  int find(Object key) {
    if (key instanceof LuaString string) {
      return findString(string);
    }
    int slot = home(key);
    while (slot != ABSENT && !Values.same(key, key(slot))) {
      slot = successors[slot];
    }
    return slot;
  }

  /** Adds a key that is absent. False if there is no room. */
  boolean add(Object key, @Nullable Object value) {
    if (this == EMPTY) {
      return false;
    }
    int slot = home(key);
    if (value(slot) != null) {
      hasLongChain = !isSecret && chainLength(slot) > MAX_CHAIN;
      int free = hasLongChain ? ABSENT : takeFreeSlot();
      if (free == ABSENT) {
        return false;
      }
      int occupantsHome = home(requireNonNull(key(slot)));
      if (occupantsHome == slot) {
        successors[free] = successors[slot];
        successors[slot] = free;
        slot = free;
      } else {
        evict(slot, occupantsHome, free);
      }
    }
    pairs[2 * slot] = key;
    setValue(slot, value);
    return true;
  }

  private int search(LuaString key) {
    int hash = key.hashCode();
    int first = isSecret ? home(key) : hash & (slots() - 1);
    for (int slot = first; slot != ABSENT; slot = successors[slot]) {
      if (key(slot) instanceof LuaString other && other.hashCode() == hash && other.equals(key)) {
        key.lastSlot = slot;
        return slot;
      }
    }
    return ABSENT;
  }

  private int chainLength(int first) {
    int length = 0;
    for (int slot = first; slot != ABSENT; slot = successors[slot]) {
      length++;
    }
    return length;
  }

  private void evict(int slot, int chain, int free) {
    int previous = chain;
    while (successors[previous] != slot) {
      previous = successors[previous];
    }
    successors[previous] = free;
    successors[free] = successors[slot];
    successors[slot] = ABSENT;
    pairs[2 * free] = key(slot);
    setValue(free, value(slot));
  }

  private int takeFreeSlot() {
    while (freeBelow > 0) {
      if (key(--freeBelow) == null) {
        return freeBelow;
      }
    }
    return ABSENT;
  }

  private int home(Object key) {
    int mask = slots() - 1;
    if (key instanceof Double number) {
      long bits = number == 0 ? 0 : Double.doubleToRawLongBits(number);
      return isSecret
          ? Secret.HASH.hashLong(bits).asInt() & mask
          : Integer.remainderUnsigned((int) bits + (int) (bits >>> Integer.SIZE), mask | 1);
    }
    if (key instanceof LuaString string) {
      return (isSecret ? Secret.HASH.hashBytes(string.bytes()).asInt() : string.hashCode()) & mask;
    }
    if (key instanceof Boolean flag) {
      return (flag ? 1 : 0) & mask;
    }
    return key.hashCode() & mask;
  }
}
