package dev.redoubt.server.engine;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a command by a name in any letter case, without making a string of it. A name's first eight
 * bytes serve as its hash, and for a short name of letters also as the whole comparison.
 */
final class CommandIndex {
  private static final long LOWER_CASE = 0x2020_2020_2020_2020L;
  private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;
  private static final int SLOTS_PER_COMMAND = 4;

  /** {@code spelling} is null if equal prefixes and lengths are proof enough. */
  private record Slot(long prefix, int length, @Nullable String spelling, Command command) {}

  private final List<Slot> added = new ArrayList<>();
  private @Nullable Slot[] slots = new Slot[1];

  boolean isEmpty() {
    return slots.length == 1;
  }

  List<Command> all() {
    return Collections.unmodifiableList(Lists.transform(added, Slot::command));
  }

  void add(String name, Command command) {
    Slice word = Slice.constant(name);
    if (find(word) != null) {
      throw new IllegalArgumentException(command.name() + " is declared twice");
    }
    boolean simple = name.length() <= Long.BYTES && name.chars().allMatch(Character::isLetter);
    added.add(
        new Slot(prefix(word), name.length(), simple ? null : Ascii.toUpperCase(name), command));
    if (added.size() * SLOTS_PER_COMMAND > slots.length) {
      slots = new Slot[slots.length * SLOTS_PER_COMMAND];
      added.forEach(this::place);
    } else {
      place(added.getLast());
    }
  }

  @Nullable Command find(Slice name) {
    long prefix = prefix(name);
    for (int index = home(prefix); ; index = next(index)) {
      Slot slot = slots[index];
      if (slot == null) {
        return null;
      }
      if (slot.prefix == prefix
          && slot.length == name.length()
          && (slot.spelling == null || name.is(slot.spelling))) {
        return slot.command;
      }
    }
  }

  private void place(Slot slot) {
    int index = home(slot.prefix);
    while (slots[index] != null) {
      index = next(index);
    }
    slots[index] = slot;
  }

  private int home(long prefix) {
    return (int) ((prefix * GOLDEN_RATIO) >>> 48) & (slots.length - 1);
  }

  private int next(int index) {
    return (index + 1) & (slots.length - 1);
  }

  private static long prefix(Slice name) {
    return LOWER_CASE
        | (name.length() < Long.BYTES
            ? Memory.getUpTo7(name.address(), name.length())
            : Memory.getLong(name.address()));
  }
}
