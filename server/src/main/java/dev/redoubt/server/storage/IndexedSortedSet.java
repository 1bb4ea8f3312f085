package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.table.BatchInsert;
import dev.redoubt.server.storage.table.HashTable;
import dev.redoubt.server.storage.tree.Element;
import dev.redoubt.server.storage.tree.ScoreTree;
import dev.redoubt.server.storage.tree.TreeCursor;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * A large sorted set. Each element is a block of its own, which a table finds by member and a tree
 * by score or rank.
 *
 * <pre>
 * | hash table | score tree |
 * </pre>
 */
final class IndexedSortedSet implements SortedSetForm {
  private static final int ELEMENTS_PER_RUN = 128;
  private static final int TREE = HashTable.HEADER_BYTES;
  static final int HEADER_BYTES = TREE + ScoreTree.HEADER_BYTES;

  static final Structure STRUCTURE =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          Allocator allocator = heap.allocator();
          return ScoreTree.releaseSome(allocator, header + TREE)
              && heap.tables().releaseSome(header, element -> free(allocator, element));
        }

        @Override
        public void duplicate(Heap heap, long header) {
          Allocator allocator = heap.allocator();
          Slice member = new Slice();
          heap.tables()
              .duplicate(header, element -> allocator.duplicate(element, Element.size(element)));
          ScoreTree.duplicate(
              allocator,
              header + TREE,
              element -> HashTable.find(header, Blob.read(element, member)));
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          Slice member = new Slice();
          LongUnaryOperator moveElement =
              element -> {
                long moved = relocation.move(element, Element::size);
                if (moved != element) {
                  HashTable.replace(header, Blob.read(moved, member).hash(), element, moved);
                }
                return moved;
              };
          return relocation.inTurn(
              () ->
                  ScoreTree.relocate(
                      header + TREE, HashTable.size(header), relocation, moveElement),
              () -> HashTable.relocate(header, relocation, LongUnaryOperator.identity()));
        }

        @Override
        public long footprintBytes(long header, long samples) {
          return HashTable.footprintBytes(header, samples, Element::size)
              + ScoreTree.footprintBytes(header + TREE, samples);
        }

        @Override
        public boolean beginsWithTable() {
          return true;
        }
      };

  private final Entry entry;
  private final int offset;
  private final Allocator allocator;
  private final HashTable tables;
  private final TreeCursor cursor = new TreeCursor();
  private final Slice stored = new Slice();

  IndexedSortedSet(Entry entry) {
    this(entry, 0);
  }

  /** For a set whose header lies {@code offset} bytes into the entry's value. */
  IndexedSortedSet(Entry entry, int offset) {
    this.offset = offset;
    this.entry = entry;
    this.allocator = entry.heap.allocator();
    this.tables = entry.heap.tables();
  }

  static void create(Heap heap, long header) {
    heap.tables().create(header);
    ScoreTree.create(heap.allocator(), header + TREE, heap.limits().treeNodeBytes);
  }

  /** Takes over the elements of the entry's packed value, of which there may be none. */
  void convert(PackedSortedSet packed) {
    // The entry's bytes are still being read, so the header is built elsewhere.
    long header = allocator.allocate(HEADER_BYTES);
    create(entry.heap, header);
    packed.forEach(
        original -> {
          long element = allocator.duplicate(original, Element.size(original));
          tables.insert(header, name(element, stored).hash(), element);
          ScoreTree.insert(allocator, header + TREE, element, stored);
        });
    Memory.copy(header, entry.recode(Encoding.INDEXED_ZSET, HEADER_BYTES), HEADER_BYTES);
    allocator.free(header, HEADER_BYTES);
  }

  @Override
  public long size() {
    return HashTable.size(table());
  }

  @Override
  public long find(Slice member) {
    return HashTable.find(table(), member);
  }

  @Override
  public int rank(Slice member) {
    long element = find(member);
    return element == 0 ? -1 : ScoreTree.rank(tree(), element, member);
  }

  @Override
  public int countBelow(double score, boolean orEqual) {
    return ScoreTree.countBelow(tree(), score, orEqual);
  }

  @Override
  public int countBelow(Slice member, boolean orEqual) {
    return ScoreTree.countBelow(tree(), member, orEqual);
  }

  @Override
  public void rewind() {
    cursor.open(tree());
  }

  @Override
  public long elementAt(int rank) {
    return cursor.elementAt(rank);
  }

  @Override
  public double scoreAt(int rank) {
    return cursor.scoreAt(rank);
  }

  @Override
  public long scan(long position, long count, LongConsumer visitor) {
    long start = position & (HashTable.END - 1);
    return HashTable.scan(table(), start, HashTable.END, count, visitor) % HashTable.END;
  }

  @Override
  public void match(MemberBatch batch) {
    batch.matchInTable(table());
  }

  @Override
  public void insert(Slice member, double score) {
    entry.beforeChange(member);
    long element = newElement(member, score);
    tables.insert(table(), member.hash(), element);
    ScoreTree.insert(allocator, tree(), element, member);
  }

  /** Adds the elements at a range of indexes, which are in order and come after all others. */
  void append(int from, int to, IntFunction<Slice> members, IntToDoubleFunction scores) {
    entry.beforeChange();
    BatchInsert inserts = entry.heap.inserts().into(table());
    long[] run = new long[ELEMENTS_PER_RUN];
    for (int start = from; start < to; start += run.length) {
      int count = Math.min(run.length, to - start);
      for (int i = 0; i < count; i++) {
        Slice member = members.apply(start + i);
        run[i] = newElement(member, scores.applyAsDouble(start + i));
        inserts.add(member.hash(), run[i]);
      }
      ScoreTree.append(allocator, tree(), run, count);
    }
    inserts.flush();
  }

  @Override
  public void rescore(long element, Slice member, double score) {
    entry.beforeChange(member);
    ScoreTree.remove(allocator, tree(), element, member);
    ScoreTree.insert(allocator, tree(), rewrite(element, member, score), member);
  }

  @Override
  public void remove(long element) {
    if (size() == 1) {
      entry.deleteEmptied();
    } else {
      unlink(element);
    }
  }

  /** Removes an element, and leaves the key even if it was the last. */
  void unlink(long element) {
    Slice member = name(element, stored);
    entry.beforeChange(member);
    ScoreTree.remove(allocator, tree(), element, member);
    discard(element, member);
  }

  @Override
  public void removeRange(int from, int to) {
    rewind();
    for (int rank = from; rank < to; rank++) {
      long element = elementAt(rank);
      Slice member = name(element, stored);
      entry.beforeChange(member);
      discard(element, member);
    }
    ScoreTree.removeRange(allocator, tree(), from, to);
  }

  private void discard(long element, Slice member) {
    tables.remove(table(), member.hash(), element);
    free(allocator, element);
  }

  private long newElement(Slice member, double score) {
    long element = allocator.allocate(Element.size(member, score));
    Element.write(element, member, score);
    return element;
  }

  /** Changes the score of an element that is not in the tree, and returns where it now lies. */
  private long rewrite(long element, Slice member, double score) {
    long moved = allocator.resize(element, Element.size(element), Element.size(member, score));
    Element.write(moved, member, score);
    if (moved != element) {
      HashTable.replace(table(), member.hash(), element, moved);
    }
    return moved;
  }

  void reserve(int elements) {
    entry.keyspace.reclaimer.makeWayFor(elements);
    tables.reserve(table(), elements);
  }

  private long table() {
    return entry.value() + offset;
  }

  private long tree() {
    return table() + TREE;
  }

  private static void free(Allocator allocator, long element) {
    allocator.free(element, Element.size(element));
  }
}
