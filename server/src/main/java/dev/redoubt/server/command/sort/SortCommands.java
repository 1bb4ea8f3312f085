package dev.redoubt.server.command.sort;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ListValue;
import dev.redoubt.server.storage.SortedSetValue;
import dev.redoubt.server.storage.ValueType;
import dev.redoubt.server.storage.list.End;
import dev.redoubt.server.storage.list.ListCursor;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of {@code SORT} or {@code SORT_RO}. */
public final class SortCommands {
  private static final String OPTIONS =
      " key [BY by-pattern] [LIMIT offset count] [GET get-pattern]... [ASC|DESC] [ALPHA]";
  private static final Slice EMPTY = Slice.constant("");

  /** About what a copy takes besides its bytes. */
  private static final int BYTES_PER_COPY = 16;

  private final Call call;
  private final Items items;
  private final Keys keys;
  private final SortOptions options;

  // The items that are wanted, once they have been gathered.
  private int start;
  private int end;

  // What has been copied, and how much of that is now in the result.
  private long copiedBytes;
  private long storedBytes;

  private SortCommands(Call call, Items items, Keys keys, boolean mayStore) {
    this.call = call;
    this.items = items;
    this.keys = keys;
    this.options = new SortOptions(call, mayStore);
  }

  public static void declare(CommandTable table) {
    Items items = new Items();
    Keys keys = new Keys(items);
    CommandFamily family =
        table.family(
            "generic", Category.SET, Category.SORTEDSET, Category.LIST, Category.DANGEROUS);
    family
        .write(
            "SORT" + OPTIONS + " [STORE destination]",
            "Sorts a list, set or sorted set, and may store the result.")
        .flags(DENYOOM)
        .key(READ)
        .keyAfter("STORE", 2, OVERWRITE)
        .event(new Event("sortstore", EventClass.LIST))
        .runs(call -> new SortCommands(call, items, keys, true).run());
    family
        .read("SORT_RO" + OPTIONS, "Sorts a list, set or sorted set.")
        .flags(Flag.MOVABLEKEYS)
        .key(READ)
        .runs(call -> new SortCommands(call, items, keys, false).run());
  }

  private void run() {
    try {
      gather(call.key(1));
      if (options.destinationIndex == 0) {
        RequestLimits.boundReply(call);
        call.reply().array((long) (end - start) * Math.max(1, options.outputs.size()));
        forEachOutput(call.reply()::bulkOrNil);
      } else {
        store();
      }
    } finally {
      items.clear();
      keys.clear();
    }
  }

  private void gather(Entry source) {
    if (!source.exists()) {
      return;
    }
    boolean isSet = source.type() == ValueType.SET;
    if (options.keepsOrder && isSet && (options.destinationIndex != 0 || call.isNested())) {
      // A set's own order differs between servers, and what is written must not.
      options.keepsOrder = false;
      options.alphabetical = true;
      options.weights = null;
    }
    if (options.keepsOrder && !isSet) {
      gatherInOrder(source);
      end = items.size();
      return;
    }
    Consumer<Slice> adder =
        element -> {
          RequestLimits.checkItems(call, items.size() + 1L);
          items.add(counted(element));
        };
    switch (source.type()) {
      case SET -> source.asSet().forEach(adder);
      case ZSET -> source.asSortedSet().forEach((member, _) -> adder.accept(member));
      default -> source.asList().forEach(adder);
    }
    start = (int) options.start(items.size());
    end = start + (int) options.length(items.size());
    if (!options.keepsOrder) {
      weigh(options.weights);
      items.sort(options.descending, !isSet, start, end);
    }
  }

  /** Takes no more of a list or sorted set than is wanted. */
  private void gatherInOrder(Entry source) {
    boolean isSorted = source.type() == ValueType.ZSET;
    long size = isSorted ? source.asSortedSet().size() : source.asList().size();
    long length = options.length(size);
    RequestLimits.checkItems(call, length);
    long first = options.descending ? size - 1 - options.start(size) : options.start(size);
    if (isSorted) {
      SortedSetValue.Cursor members = source.asSortedSet().cursor();
      for (long i = 0; i < length; i++) {
        members.moveTo((int) (options.descending ? first - i : first + i));
        items.add(counted(members.member()));
      }
    } else if (length > 0) {
      ListCursor elements = source.asList().cursor(first, options.descending ? End.HEAD : End.TAIL);
      for (long i = 0; i < length; i++) {
        items.add(counted(elements.next()));
      }
    }
  }

  private void weigh(@Nullable Lookup weights) {
    if (weights != null) {
      keys.open(List.of(weights), 0, items.size());
    }
    for (int i = 0; i < items.size(); i++) {
      Slice weight = weights == null ? items.element(i) : weights.find(call, items, i, keys);
      if (!options.alphabetical) {
        items.weigh(i, number(weight));
      } else if (weights == null) {
        items.weigh(i);
      } else {
        items.weigh(i, weight == null ? null : counted(weight));
      }
    }
  }

  private static double number(@Nullable Slice weight) {
    double number = weight == null ? 0 : Doubles.parse(weight);
    if (Double.isNaN(number)) {
      throw new CommandException("ERR One or more scores can't be converted into double");
    }
    return number;
  }

  private void forEachOutput(Consumer<@Nullable Slice> visitor) {
    keys.open(options.outputs, start, end);
    for (int i = start; i < end; i++) {
      if (options.outputs.isEmpty()) {
        visitor.accept(items.element(i));
      }
      for (Lookup output : options.outputs) {
        visitor.accept(output.find(call, items, i, keys));
      }
    }
  }

  /**
   * Of a text that is about to be copied. A pattern can name one large value any number of times.
   */
  private Slice counted(Slice text) {
    if (options.destinationIndex != 0) {
      copiedBytes += text.length() + BYTES_PER_COPY;
      RequestLimits.checkGrowth(call, copiedBytes, storedBytes);
    }
    return text;
  }

  private void store() {
    Entry draft = call.database().draft();
    ListValue result = draft.asList();
    forEachOutput(
        value -> {
          Slice element = value == null ? EMPTY : value;
          result.push(End.TAIL, counted(element));
          storedBytes += element.length() + BYTES_PER_COPY;
        });
    call.reply().integer(result.size());
    call.key(options.destinationIndex).moveFrom(draft);
  }
}
