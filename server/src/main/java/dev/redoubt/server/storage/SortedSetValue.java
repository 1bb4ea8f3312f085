package dev.redoubt.server.storage;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.memory.SizeClasses;
import dev.redoubt.server.storage.tree.Element;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A key seen as a sorted set: members in the order of their scores, then of their bytes.
 *
 * <p>Ranges are by rank, from 0, and exclude their end. A bound by score or by member becomes a
 * rank through {@code countBelow}. No score is NaN, which stands for a missing member. Visitors get
 * a member for the length of the visit, and must not write to the set.
 */
public final class SortedSetValue {
  private static final long BYTES_PER_MEMBER = 48;

  private final Entry entry;
  private final PackedSortedSet packed;
  private final IndexedSortedSet indexed;
  private final Cursor cursor;

  SortedSetValue(Entry entry) {
    this.entry = entry;
    this.packed = new PackedSortedSet(entry);
    this.indexed = new IndexedSortedSet(entry);
    this.cursor = new Cursor(packed);
  }

  public int size() {
    return (int) form().size();
  }

  /** True also of a missing key. */
  public boolean isPacked() {
    return !entry.exists() || entry.encoding() == Encoding.PACKED_ZSET;
  }

  /** NaN if the member is missing. */
  public double score(Slice member) {
    long element = form().find(member);
    return element == 0 ? Double.NaN : Element.score(element);
  }

  /** -1 if the member is missing. */
  public int rank(Slice member) {
    return form().rank(member);
  }

  /** How many members have a lower score, or with {@code orEqual} no higher one. */
  public int countBelow(double score, boolean orEqual) {
    return form().countBelow(score, orEqual);
  }

  /** The same by bytes. It means something only if members are in order, as with equal scores. */
  public int countBelow(Slice member, boolean orEqual) {
    return form().countBelow(member, orEqual);
  }

  /** This view's one cursor, valid until the next write. */
  public Cursor cursor() {
    cursor.form = rewound();
    return cursor;
  }

  /** A walk over them uses the {@link #cursor}. */
  public Members members() {
    return new Members(form(), true);
  }

  /** Visits all in order. */
  public void forEach(ObjDoubleConsumer<Slice> visitor) {
    form().forEach(showingElementsTo(visitor));
  }

  /** As {@link Database#scan}. */
  public long scan(long position, long count, ObjDoubleConsumer<Slice> visitor) {
    return form().scan(position, count, showingElementsTo(visitor));
  }

  /** Null if the key is missing. Valid until the next call. */
  public @Nullable Slice randomMember(RandomGenerator random) {
    return entry.exists() ? Blob.read(rewound().random(random), cursor.member) : null;
  }

  /** Visits {@code count} different random members, or all if there are no more than that. */
  public void sample(long count, RandomGenerator random, ObjDoubleConsumer<Slice> visitor) {
    rewound().sample(count, random, showingElementsTo(visitor));
  }

  /** Visits {@code count} random members, each chosen afresh. The set must not be empty. */
  public void draw(long count, RandomGenerator random, ObjDoubleConsumer<Slice> visitor) {
    rewound().draw(count, random, showingElementsTo(visitor));
  }

  /**
   * Announces a bulk of {@link #put}s, so that a set that cannot stay packed changes its form
   * first. If the key is missing, at least one must follow.
   */
  public void expect(int members) {
    if (members > entry.heap.limits().zsetMaxListpackEntries && isPacked()) {
      entry.reencode(() -> indexed.convert(packed));
      indexed.reserve(members);
    } else {
      entry.expectNames(members);
    }
  }

  /** Adds a member or changes its score. Returns the old score, or NaN if there was none. */
  public double put(Slice member, double score) {
    SortedSetForm form = form();
    long element = form.find(member);
    if (element == 0) {
      makeRoomFor(member);
      form().insert(member, score);
      return Double.NaN;
    }
    double old = Element.score(element);
    if (old != score) {
      form.rescore(element, member, score);
    }
    return old;
  }

  private void makeRoomFor(Slice member) {
    if (isPacked() && !canPack(packed.size() + 1, member.length(), entry.valueLength())) {
      indexed.convert(packed);
    }
  }

  /** Says whether the member was there. */
  public boolean remove(Slice member) {
    SortedSetForm form = form();
    long element = form.find(member);
    if (element != 0) {
      form.remove(element);
    }
    return element != 0;
  }

  public void removeRange(int from, int to) {
    if (from >= to) {
      return;
    }
    if (to - from == size()) {
      entry.deleteEmptied();
    } else {
      form().removeRange(from, to);
    }
  }

  /** Copies a range of another set into this one, which has no members. */
  public void copyRange(SortedSetValue source, int from, int to) {
    SortedSetForm form = source.rewound();
    fill(from, to, rank -> Blob.read(form.elementAt(rank), cursor.member), form::scoreAt);
  }

  /** About what a copy of the members from one rank up to another would take. */
  public long footprintBytes(int from, int to) {
    SortedSetForm form = rewound();
    long bytes = 0;
    for (int rank = from; rank < to; rank++) {
      bytes += footprintBytes(Blob.read(form.elementAt(rank), cursor.member));
    }
    return bytes;
  }

  /**
   * About what a member takes in a large set, with its score, its slot and its place in the tree.
   */
  public static long footprintBytes(Slice member) {
    return SizeClasses.roundUp(member.length() + BYTES_PER_MEMBER);
  }

  /** Gives a missing set its members, which have been sorted. */
  public void fill(MemberPool members) {
    expect(members.size());
    // The form is chosen first, as in Redis, since packing drops the sign of a zero score.
    for (int i = 0; i < members.size() && isPacked(); i++) {
      makeRoomFor(members.member(i));
    }
    fill(0, members.size(), members::member, members::score);
  }

  private void fill(int from, int to, IntFunction<Slice> members, IntToDoubleFunction scores) {
    for (int i = from; i < to; i++) {
      Slice member = members.apply(i);
      makeRoomFor(member);
      if (!isPacked()) {
        indexed.append(i, to, members, scores);
        return;
      }
      packed.append(member, scores.applyAsDouble(i));
    }
  }

  private boolean canPack(long members, int memberBytes, long otherBytes) {
    EncodingLimits limits = entry.heap.limits();
    return members <= limits.zsetMaxListpackEntries
        && memberBytes <= limits.zsetMaxListpackValue
        && otherBytes + memberBytes <= PackedSortedSet.MAX_BYTES;
  }

  private SortedSetForm form() {
    return isPacked() ? packed : indexed;
  }

  private SortedSetForm rewound() {
    SortedSetForm form = form();
    form.rewind();
    return form;
  }

  private LongConsumer showingElementsTo(ObjDoubleConsumer<Slice> visitor) {
    return element -> visitor.accept(Blob.read(element, cursor.member), Element.score(element));
  }

  /** Reads members by rank, in any order. Neighbouring ranks are the cheapest. */
  public static final class Cursor {
    private final Slice member = new Slice();
    private SortedSetForm form;
    private int rank;

    /** Keeps the loads from being optimised away. */
    long sink;

    private Cursor(SortedSetForm form) {
      this.form = form;
    }

    public void moveTo(int rank) {
      this.rank = rank;
    }

    /** Valid until the next member is read. */
    public Slice member() {
      return Blob.read(form.elementAt(rank), member);
    }

    public double score() {
      return form.scoreAt(rank);
    }

    /** Stands for the member until the next write. Taking it does not read the member. */
    public long bookmark() {
      return form.elementAt(rank);
    }

    /** Valid until the next call. The cursor stays where it is. */
    public Slice memberAt(long bookmark) {
      return Blob.read(bookmark, member);
    }

    /** Brings a member into the cache. In a loop of nothing else, the misses overlap. */
    public void load(long bookmark) {
      sink += Memory.warm(bookmark);
    }
  }
}
