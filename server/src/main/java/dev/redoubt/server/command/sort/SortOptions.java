package dev.redoubt.server.command.sort;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Access;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a request asks of {@code SORT}. */
final class SortOptions {
  final List<Lookup> outputs = new ArrayList<>();
  @Nullable Lookup weights;
  boolean keepsOrder;
  boolean descending;
  boolean alphabetical;

  /** Where the destination stands, or 0. */
  int destinationIndex;

  private long offset;
  private long count = -1;

  SortOptions(Call call, boolean mayStore) {
    for (int i = 2; i < call.count(); i++) {
      Slice option = call.arg(i);
      int left = call.count() - i - 1;
      if (option.is("ASC") || option.is("DESC")) {
        descending = option.is("DESC");
      } else if (option.is("ALPHA")) {
        alphabetical = true;
      } else if (option.is("LIMIT") && left >= 2) {
        offset = call.integer(++i);
        count = call.integer(++i);
      } else if (option.is("STORE") && left >= 1 && mayStore) {
        destinationIndex = ++i;
      } else if (option.is("BY")) {
        weights = new Lookup(call.arg(++i));
        keepsOrder |= !weights.dependsOnElement();
        if (weights.dependsOnElement()) {
          requireAllKeys(call, "BY");
        }
      } else if (option.is("GET")) {
        requireAllKeys(call, "GET");
        outputs.add(new Lookup(call.arg(++i)));
      } else {
        throw CommandException.syntax();
      }
    }
  }

  /** A pattern may lead to any key. */
  private static void requireAllKeys(Call call, String option) {
    if (!Access.permitsAnyKey(call)) {
      throw new CommandException(
          "ERR " + option + " option of SORT denied due to insufficient ACL permissions.");
    }
  }

  /** The rank of the first element that is wanted of so many. */
  long start(long size) {
    return Math.clamp(offset, 0, size);
  }

  /** How many are wanted. */
  long length(long size) {
    long left = size - start(size);
    return count < 0 ? left : Math.min(count, left);
  }
}
