package dev.redoubt.server.lua.value;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes tables from records whose keys come one after another, as in JSON.
 *
 * <p>Where a table keeps each key depends on every size that it has grown through, and scripts can
 * see that. So it cannot be made large enough at once, and growing costs more than the parsing. But
 * records of one kind have the same keys in the same order. Each such sequence is a path in a tree,
 * whose end keeps a table to copy.
 */
public final class Layouts {
  // A record beyond these is likely to have data for its keys.
  private static final int MAX_KEYS = 64;
  private static final int MAX_KEY_BYTES = 128;
  private static final int MAX_BRANCHES = 16;

  /** The tree is begun anew when it has grown by this many. */
  private static final int MAX_LAYOUTS = 1024;

  private Layout empty = new Layout(null, LuaString.EMPTY);
  private int count;

  /** The layout with no keys. */
  public Layout empty() {
    if (count > MAX_LAYOUTS) {
      empty = new Layout(null, LuaString.EMPTY);
      count = 0;
    }
    return empty;
  }

  /** A sequence of keys. */
  public final class Layout {
    private final @Nullable Layout shorter;
    private final LuaString lastKey;
    private final int keys;
    private @Nullable Layout newestBranch;
    private @Nullable Layout olderSibling;
    private boolean hasBeenUsed;

    /** Its values are the places of their keys in the sequence. */
    private @Nullable LuaTable model;

    private Layout(@Nullable Layout shorter, LuaString lastKey) {
      this.shorter = shorter;
      this.lastKey = lastKey;
      this.keys = shorter == null ? 0 : shorter.keys + 1;
    }

    /** With one more key, which is part of {@code text}. Null if that is beyond the limits. */
    public @Nullable Layout followedBy(LuaString text, int from, int to) {
      int passed = 0;
      for (Layout branch = newestBranch; branch != null; branch = branch.olderSibling) {
        if (branch.endsIn(text, from, to)) {
          return branch;
        }
        if (++passed == MAX_BRANCHES) {
          branch.olderSibling = null;
        }
      }
      if (keys == MAX_KEYS || to - from > MAX_KEY_BYTES) {
        return null;
      }
      var branch = new Layout(this, text.substring(from, to));
      branch.olderSibling = newestBranch;
      newestBranch = branch;
      count++;
      return branch;
    }

    /**
     * A new table, as if each key had been put in turn. Their values end the list, and leave it.
     */
    public LuaTable takeTable(List<Object> values) {
      int first = values.size() - keys;
      if (model == null && hasBeenUsed) {
        model = build(place -> place);
      }
      hasBeenUsed = true;
      LuaTable table =
          model == null
              ? build(place -> values.get(first + place))
              : model.withValues(place -> values.get(first + (Integer) place));
      while (values.size() > first) {
        values.removeLast();
      }
      return table;
    }

    private boolean endsIn(LuaString text, int from, int to) {
      int length = lastKey.length();
      return length == to - from
          && Arrays.equals(lastKey.bytes(), 0, length, text.bytes(), from, to);
    }

    private LuaTable build(IntFunction<Object> valueAt) {
      if (shorter == null) {
        return new LuaTable();
      }
      LuaTable table = shorter.build(valueAt);
      table.put(lastKey, valueAt.apply(keys - 1));
      return table;
    }
  }
}
