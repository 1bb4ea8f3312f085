package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Row;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A key seen as a set. A few integers are kept as numbers, ascending; a few short members of any
 * kind are packed, in the order of insertion; the rest is a table. Visitors get a member for the
 * length of the visit, and must not write to the set.
 */
public final class SetValue {
  private final Entry entry;
  private final EncodingLimits limits;
  private final IntegerRows integers;
  private final PackedRows packed;
  private final TableRows table;
  private final Slice view = new Slice();

  SetValue(Entry entry) {
    this.entry = entry;
    this.limits = entry.heap.limits();
    this.integers = new IntegerRows(entry);
    this.packed = new PackedRows(entry, Encoding.PACKED_SET, Row.NAME_ONLY);
    this.table = new TableRows(entry, Encoding.TABLE_SET, TableRows.OF_NAMES);
  }

  public long size() {
    return rows().size();
  }

  public boolean contains(Slice member) {
    return rows().find(member) != 0;
  }

  /** Announces that {@code count} members are about to be added, beginning with {@code first}. */
  public void expect(Slice first, long count) {
    if (table.isInUse()) {
      return;
    }
    entry.expectNames(count);
    if (!entry.exists() && count <= maxIntegers() && Integers.isValid(first)) {
      integers.fill();
    } else if (count > (integers.isInUse() ? maxIntegers() : limits.setMaxListpackEntries)) {
      entry.reencode(this::convertToTable);
      table.expect(count);
    } else if (!entry.exists()) {
      packed.clear();
    }
  }

  /** Announces to a missing set that {@code count} different members are about to be added. */
  public void expectDistinct(long count) {
    if (mayBeSmall(count)) {
      entry.expectNames(count);
    } else {
      table.clearFor(count);
    }
  }

  /** Says whether the member is new. */
  public boolean add(Slice member) {
    if (!entry.exists() && Integers.isValid(member)) {
      integers.fill();
    }
    if (integers.isInUse()) {
      long number = Integers.parse(member);
      if (Integers.isValid(member, number)) {
        return addInteger(number);
      }
      convertIntegersFor(member);
    }
    if (contains(member)) {
      return false;
    }
    addText(member);
    return true;
  }

  /** Says whether the member was there. */
  public boolean remove(Slice member) {
    long row = rows().find(member);
    if (row != 0) {
      rows().remove(row);
    }
    return row != 0;
  }

  public void forEach(Consumer<Slice> visitor) {
    rows().forEach(showingRowsTo(visitor));
  }

  public Members members() {
    return new Members(rows(), false);
  }

  /** As {@link Database#scan}. */
  public long scan(long cursor, long count, Consumer<Slice> visitor) {
    return rows().scan(cursor, count, showingRowsTo(visitor));
  }

  /** The member lasts until the next call on any set, and may be handed to {@link #remove}. */
  public @Nullable Slice randomMember(RandomGenerator random) {
    return entry.exists() ? rows().name(rows().random(random), view) : null;
  }

  /** Visits {@code count} different random members, or all if there are no more than that. */
  public void sample(long count, RandomGenerator random, Consumer<Slice> visitor) {
    rows().sample(count, random, showingRowsTo(visitor));
  }

  /** Visits {@code count} random members, each chosen afresh. An empty set allows only 0. */
  public void draw(long count, RandomGenerator random, Consumer<Slice> visitor) {
    rows().draw(count, random, showingRowsTo(visitor));
  }

  /** Visits {@code count} random members, at least one and not all, and removes them. */
  public void take(long count, RandomGenerator random, Consumer<Slice> visitor) {
    rows().take(count, random, showingRowsTo(visitor));
  }

  /** Whether {@link #fill} could give these members an order that clients know, and not theirs. */
  public boolean mayReorder(MemberPool members) {
    return members.size() > 0 && mayBeSmall(members.size()) && Integers.isValid(members.member(0));
  }

  /** Gives a missing set its members, as if they were added in turn. */
  public void fill(MemberPool members) {
    int size = members.size();
    long[] numbers = members.leadingIntegers((int) maxIntegers() + 1);
    if (numbers.length > maxIntegers()
        || (numbers.length < size && size > limits.setMaxListpackEntries)) {
      table.fill(members);
      return;
    }
    entry.expectNames(size - numbers.length);
    fillWithIntegers(numbers.length, i -> numbers[i]);
    for (int i = numbers.length; i < size; i++) {
      add(members.member(i));
    }
  }

  /**
   * Gives a missing set the numbers at {@code count} indexes. It says no and does nothing if there
   * are none, too many to keep as numbers, or repeats.
   */
  public boolean fillWithIntegers(int count, IntToLongFunction numberAt) {
    if (count == 0 || count > maxIntegers()) {
      return false;
    }
    long[] numbers = new long[count];
    Arrays.setAll(numbers, numberAt);
    Arrays.sort(numbers);
    for (int i = 1; i < count; i++) {
      if (numbers[i] == numbers[i - 1]) {
        return false;
      }
    }
    integers.fill(numbers);
    return true;
  }

  /** As {@link #fill}, but integers keep their places in a small set that has other members too. */
  public void fillInOrder(MemberPool members) {
    if (mayBeSmall(members.size())) {
      members.forEachMember(this::addText);
      preferIntegers();
    } else {
      fill(members);
    }
  }

  /** The member is new, and the set is not kept as numbers. */
  private void addText(Slice member) {
    if (!table.isInUse() && canPack(packed.size() + 1, member.length())) {
      packed.insert(packed.end(), member, null);
      return;
    }
    if (!table.isInUse()) {
      convertToTable();
    }
    table.insert(member, null);
  }

  /** Keeps the members as numbers if they all are integers, and few enough. */
  public void preferIntegers() {
    if (!entry.exists() || size() > maxIntegers()) {
      return;
    }
    LongStream.Builder found = LongStream.builder();
    forEach(
        member -> {
          if (Integers.isValid(member)) {
            found.add(Integers.parse(member));
          }
        });
    long[] numbers = found.build().sorted().toArray();
    if (numbers.length == size()) {
      entry.deleteEmptied();
      integers.fill(numbers);
    }
  }

  /** Packs a table that has shrunk to within the limits. */
  public void preferPacked() {
    if (table.isInUse() && size() <= limits.setMaxListpackEntries) {
      table.dissolve(packed, showingRowsTo(this::addText));
    }
  }

  private boolean addInteger(long number) {
    boolean added = integers.add(number);
    if (added && integers.size() > maxIntegers()) {
      convertToTable();
    }
    return added;
  }

  private void convertIntegersFor(Slice newcomer) {
    long[] numbers = integers.toArray();
    int longest = Arrays.stream(numbers).mapToInt(Integers::length).max().orElse(0);
    if (canPack(numbers.length + 1L, Math.max(longest, newcomer.length()))) {
      packed.clear();
      addAsText(numbers);
    } else {
      convertToTable();
    }
  }

  private void convertToTable() {
    if (integers.isInUse()) {
      long[] numbers = integers.toArray();
      table.clear();
      addAsText(numbers);
    } else {
      table.convert(packed);
    }
  }

  private void addAsText(long[] numbers) {
    for (long number : numbers) {
      addText(entry.heap.speller().spell(number, view));
    }
  }

  private boolean canPack(long members, int length) {
    return members <= limits.setMaxListpackEntries
        && length <= limits.setMaxListpackValue
        && packed.hasRoomFor(length);
  }

  /** Whether a set with this many members could be kept otherwise than as a table. */
  private boolean mayBeSmall(long members) {
    return members <= Math.max(maxIntegers(), limits.setMaxListpackEntries);
  }

  private long maxIntegers() {
    return Math.min(limits.setMaxIntsetEntries, IntegerRows.MAX_SIZE);
  }

  private MemberRows rows() {
    if (table.isInUse()) {
      return table;
    }
    return integers.isInUse() ? integers : packed;
  }

  private LongConsumer showingRowsTo(Consumer<Slice> visitor) {
    Rows rows = rows();
    return row -> visitor.accept(rows.name(row, view));
  }
}
