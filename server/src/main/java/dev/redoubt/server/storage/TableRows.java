package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.Row;
import dev.redoubt.server.storage.table.BatchInsert;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A large collection: the entry's value is a {@link HashTable}, whose records are {@link Row}s. The
 * key must exist.
 */
final class TableRows implements MemberRows {
  /** The memory behind tables whose rows have this width. */
  record Blocks(int width) implements Structure {
    @Override
    public boolean releaseSome(Heap heap, long header) {
      return heap.tables().releaseSome(header, row -> heap.allocator().free(row, bytes(row)));
    }

    @Override
    public void duplicate(Heap heap, long header) {
      heap.tables().duplicate(header, row -> heap.allocator().duplicate(row, bytes(row)));
    }

    @Override
    public boolean relocate(Heap heap, long header, Relocation relocation) {
      LongUnaryOperator sizeOf = this::bytes;
      return HashTable.relocate(header, relocation, row -> relocation.move(row, sizeOf));
    }

    @Override
    public long footprintBytes(long header, long samples) {
      return HashTable.footprintBytes(header, samples, this::bytes);
    }

    @Override
    public boolean beginsWithTable() {
      return true;
    }

    private long bytes(long row) {
      return Row.end(row, width) - row;
    }
  }

  static final Blocks OF_NAMES = new Blocks(Row.NAME_ONLY);
  static final Blocks OF_PAIRS = new Blocks(Row.NAME_AND_VALUE);

  private final Entry entry;
  private final Heap heap;
  private final Encoding encoding;
  private final Blocks blocks;
  private final Slice storedName = new Slice();

  /** Made when it is needed, since a request has one of these objects for each of its keys. */
  private @Nullable Gatherer gatherer;

  TableRows(Entry entry, Encoding encoding, Blocks blocks) {
    this.entry = entry;
    this.heap = entry.heap;
    this.encoding = encoding;
    this.blocks = blocks;
  }

  /** Whether the key exists and is kept this way. */
  boolean isInUse() {
    return entry.exists() && entry.encoding() == encoding;
  }

  /** Starts again with no row, in place of a missing key or a value that has no structure. */
  void clear() {
    heap.tables().create(entry.recode(encoding, HashTable.HEADER_BYTES));
  }

  /** The same, with room for this many rows, which are sure to differ. */
  void clearFor(long rows) {
    clear();
    entry.keyspace.reclaimer.makeWayFor(rows);
    heap.tables().reserve(entry.value(), rows);
  }

  /** For rows that may turn out to be repeats, and must then not leave most of a table empty. */
  void expect(long rows) {
    heap.tables().reserve(entry.value(), Math.min(rows, HashTable.RECORDS_IN_ONE_PIECE));
  }

  /** Starts again as {@link #clear} does, with a row of only a name for each member. */
  void fill(MemberPool members) {
    clearFor(members.size());
    BatchInsert inserts = heap.inserts().into(entry.value());
    for (int i = 0; i < members.size(); i++) {
      Slice name = members.member(i);
      inserts.add(name.hash(), newRow(name, null));
    }
    inserts.flush();
  }

  /** Takes over the rows of the same entry, which need not exist. */
  void convert(PackedRows packed) {
    LongStream.Builder copies = LongStream.builder();
    packed.forEach(row -> copies.add(heap.allocator().duplicate(row, blocks.bytes(row))));
    clear();
    copies.build().forEach(row -> heap.tables().insert(entry.value(), hashOf(row), row));
  }

  /** Leaves the entry packed and empty, and hands each row to a visitor that adds it again. */
  void dissolve(PackedRows packed, LongConsumer visitor) {
    long header = heap.allocator().duplicate(entry.value(), HashTable.HEADER_BYTES);
    packed.clear();
    HashTable.forEach(header, visitor);
    while (!blocks.releaseSome(heap, header)) {}
    heap.allocator().free(header, HashTable.HEADER_BYTES);
  }

  @Override
  public long size() {
    return HashTable.size(entry.value());
  }

  @Override
  public long find(Slice name) {
    return HashTable.find(entry.value(), name);
  }

  @Override
  public void forEach(LongConsumer visitor) {
    scan(0, Long.MAX_VALUE, visitor);
  }

  @Override
  public long scan(long cursor, long count, LongConsumer visitor) {
    if (gatherer == null) {
      gatherer = new Gatherer();
    }
    long from = cursor & (HashTable.END - 1);
    return gatherer.visit(entry.value(), from, count, visitor) % HashTable.END;
  }

  @Override
  public long list(long position, int count, MemberBatch batch) {
    return batch.listTable(entry.value(), position, count);
  }

  @Override
  public void match(MemberBatch batch) {
    batch.matchInTable(entry.value());
  }

  @Override
  public long random(RandomGenerator random) {
    return HashTable.random(entry.value(), random);
  }

  /** The name must be new. */
  void insert(Slice name, @Nullable Slice value) {
    entry.beforeChange(name);
    heap.tables().insert(entry.value(), name.hash(), newRow(name, value));
  }

  private long newRow(Slice name, @Nullable Slice value) {
    long row = heap.allocator().allocate(Row.size(name, value));
    Row.write(row, name, value);
    return row;
  }

  void setValue(long row, Slice name, Slice value) {
    entry.beforeChange(name);
    long moved = heap.allocator().resize(row, blocks.bytes(row), Row.size(name, value));
    if (moved != row) {
      HashTable.replace(entry.value(), name.hash(), row, moved);
    }
    Blob.write(moved + Blob.size(name.length()), value);
  }

  @Override
  public void remove(long row) {
    if (size() == 1) {
      entry.deleteEmptied();
      return;
    }
    Slice name = name(row, storedName);
    entry.beforeChange(name);
    heap.tables().remove(entry.value(), name.hash(), row);
    heap.allocator().free(row, blocks.bytes(row));
  }

  private long hashOf(long row) {
    return name(row, storedName).hash();
  }
}
