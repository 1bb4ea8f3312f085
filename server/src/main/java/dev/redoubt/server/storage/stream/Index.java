package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.Estimate;
import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.memory.SizeClasses;
import dev.redoubt.server.storage.tree.Element;
import dev.redoubt.server.storage.tree.ScoreTree;
import dev.redoubt.server.storage.tree.TreeCursor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Orders blocks by a key that lies inside each: a name or a {@link StreamId}. An index holds the
 * addresses of the keys, and 0 stands for none. All zeros are an empty index, which owns no memory.
 *
 * <pre>
 * | tree (8) | size (4) |
 * </pre>
 *
 * <p>It is the tree of sorted sets. An ID is a member whose score is its milliseconds, so a search
 * reads a key only among IDs of the same moment. Names all have the score 0.
 */
public final class Index {
  private static final int SIZE = ScoreTree.HEADER_BYTES;
  static final int HEADER_BYTES = SIZE + Integer.BYTES;

  /** Room for the key of any ID. */
  static final int ID_KEY_BYTES = Blob.size(StreamId.BYTES) + 1 + Double.BYTES;

  /** Half that of a sorted set, because every consumer has a tree and most hold little. */
  private static final int NODE_BYTES = ScoreTree.USUAL_NODE_BYTES / 2;

  final Allocator allocator;
  private final MemorySegment soughtId = Arena.ofAuto().allocate(StreamId.BYTES);
  private final TreeCursor cursor = new TreeCursor();
  private final Slice view = new Slice();
  private final long[] appended = new long[1];

  public Index(Allocator allocator) {
    this.allocator = allocator;
  }

  static int size(long index) {
    return Memory.getInt(index + SIZE);
  }

  /** Leaving out the member says that the key comes after all others, and saves the search. */
  private void insert(long index, long key, @Nullable Slice member) {
    if (size(index) == 0) {
      ScoreTree.create(allocator, index, NODE_BYTES);
    }
    if (member == null) {
      appended[0] = key;
      ScoreTree.append(allocator, index, appended, 1);
    } else {
      ScoreTree.insert(allocator, index, key, member);
    }
    Memory.putInt(index + SIZE, Math.incrementExact(size(index)));
  }

  void remove(long index, long key) {
    ScoreTree.remove(allocator, index, key, Blob.read(key, view));
    Memory.putInt(index + SIZE, size(index) - 1);
    if (size(index) == 0) {
      ScoreTree.releaseSome(allocator, index);
    }
  }

  /** {@code rank} is less than the size. */
  long at(long index, int rank) {
    cursor.open(index);
    return cursor.elementAt(rank);
  }

  /** As {@link ScoreTree#relocate}. */
  static boolean relocate(long index, Relocation relocation, LongUnaryOperator moveKey) {
    return ScoreTree.relocate(index, size(index), relocation, moveKey);
  }

  static boolean relocate(long index, Relocation relocation) {
    return relocate(index, relocation, LongUnaryOperator.identity());
  }

  /** The memory of the tree alone. */
  static long footprintBytes(long index, long samples) {
    return size(index) == 0 ? 0 : ScoreTree.footprintBytes(index, samples);
  }

  /** With what each key stands for. */
  static long footprintBytes(long index, long samples, LongUnaryOperator bytesOfKey) {
    TreeCursor cursor = new TreeCursor();
    cursor.open(index);
    Estimate keys = new Estimate(samples);
    for (int rank = 0; rank < size(index) && keys.wantsMore(); rank++) {
      keys.add(bytesOfKey.applyAsLong(cursor.elementAt(rank)), 1);
    }
    return footprintBytes(index, samples) + keys.amountOf(size(index));
  }

  // Keys that are IDs.

  void writeId(long key, StreamId id) {
    Element.write(key, bytesOf(id), scoreOf(id));
  }

  static StreamId id(long key) {
    return StreamId.read(key + Blob.prefixBytes(StreamId.BYTES));
  }

  void add(long index, long key) {
    insert(index, key, isAfterAll(index, id(key)) ? null : Blob.read(key, view));
  }

  long find(long index, StreamId id) {
    return isAfterAll(index, id) ? 0 : find(index, scoreOf(id), bytesOf(id));
  }

  /** Most new IDs are, and so need no search. */
  private static boolean isAfterAll(long index, StreamId id) {
    return size(index) == 0 || id(ScoreTree.last(index)).isBefore(id);
  }

  /** The last key that comes no later than {@code id}. */
  long floor(long index, StreamId id) {
    return size(index) == 0 ? 0 : ScoreTree.floor(index, scoreOf(id), bytesOf(id));
  }

  /** How many keys come no later than {@code id}. */
  int countUpTo(long index, StreamId id) {
    return size(index) == 0 ? 0 : ScoreTree.countUpTo(index, scoreOf(id), bytesOf(id));
  }

  int countBefore(long index, StreamId id) {
    return id.isMin() ? 0 : countUpTo(index, id.previous());
  }

  private Slice bytesOf(StreamId id) {
    id.write(soughtId.address());
    return view.set(soughtId.address(), StreamId.BYTES);
  }

  private static double scoreOf(StreamId id) {
    return (double) (id.millis() < 0 ? Long.MAX_VALUE : id.millis());
  }

  // Keys that are names. Such a key ends its block, and zeroed fields come before it.

  long find(long index, Slice name) {
    return find(index, 0, name);
  }

  /** Returns the block. */
  long addNamed(long index, int fieldBytes, Slice name) {
    long block = allocator.allocate((long) fieldBytes + Element.size(name, 0));
    Memory.fill(block, fieldBytes, 0);
    Element.write(block + fieldBytes, name, 0);
    insert(index, block + fieldBytes, name);
    return block;
  }

  void deleteNamed(long index, int fieldBytes, long block) {
    remove(index, block + fieldBytes);
    allocator.free(block, (long) fieldBytes + Element.size(block + fieldBytes));
  }

  /** Takes and returns the key. */
  static long moveNamed(int fieldBytes, long key, Relocation relocation) {
    return relocation.move(key - fieldBytes, (long) fieldBytes + Element.size(key)) + fieldBytes;
  }

  static long footprintOfNamed(int fieldBytes, long block) {
    return SizeClasses.roundUp((long) fieldBytes + Element.size(block + fieldBytes));
  }

  private long find(long index, double score, Slice member) {
    long key = size(index) == 0 ? 0 : ScoreTree.floor(index, score, member);
    return key != 0 && Blob.holds(key, member) ? key : 0;
  }
}
