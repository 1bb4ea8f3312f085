package dev.redoubt.server.storage;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Blob;
import dev.redoubt.server.storage.table.BatchSearch;
import dev.redoubt.server.storage.table.Gatherer;
import dev.redoubt.server.storage.table.HashTable;
import org.jspecify.annotations.Nullable;

/**
 * Walks {@link Members} some hundreds at a time, and sifts each batch through other collections.
 *
 * <p>A visitor costs several calls for each member, which cannot be inlined once many commands have
 * used them. Here each step is one short loop over an array. A batch is made once and used again.
 */
public final class MemberBatch {
  private static final int MAX_WANTED = 1024;

  private final Gatherer gatherer = new Gatherer();
  private final BatchSearch search = new BatchSearch();
  private final NativeBuffer spellings = new NativeBuffer();
  private final Slice view = new Slice();

  /**
   * Each is a {@link Blob}, or while {@link #holdsNumbers} an integer that is yet to be spelled.
   */
  private final long[] members = new long[MAX_WANTED];

  private final double[] scores = new double[MAX_WANTED];

  /** The rows of the members in the collection that was searched last, or 0. */
  private final long[] matches = new long[MAX_WANTED];

  private int size;
  private boolean holdsNumbers;

  // The walk: null once it has ended.
  private @Nullable Members source;
  private long position;
  private int wanted;

  /** Stands before the first batch. */
  public void open(Members source) {
    open(source, MAX_WANTED);
  }

  /** The same for a walk that may well end after {@code enough} members, which is at least 1. */
  public void open(Members source, long enough) {
    this.source = source;
    position = 0;
    wanted = (int) Math.min(enough, MAX_WANTED);
  }

  /** Says no after the last batch. A batch may be empty. */
  public boolean next() {
    Members walked = source;
    if (walked == null) {
      return false;
    }
    size = 0;
    holdsNumbers = false;
    position = walked.rows.list(position, wanted, this);
    wanted = Math.min(2 * wanted, MAX_WANTED);
    source = position == 0 ? null : walked;
    for (int i = 0; i < size; i++) {
      scores[i] = walked.score(members[i]);
    }
    return true;
  }

  public int size() {
    return size;
  }

  /** Valid until the next call. */
  public Slice member(int index) {
    spell();
    return Blob.read(members[index], view);
  }

  public double score(int index) {
    return scores[index];
  }

  public void setScore(int index, double score) {
    scores[index] = score;
  }

  /** Follows {@link #keepCommon} with the same {@code other}. */
  public double scoreIn(Members other, int index) {
    return other.score(matches[index]);
  }

  public void keepCommon(Members other) {
    other.rows.match(this);
    keep(1);
  }

  public void dropCommon(Members other) {
    other.rows.match(this);
    keep(0);
  }

  public void dropCommon(MemberPool other) {
    if (other.size() > 0) {
      for (int i = 0; i < size; i++) {
        matches[i] = other.contains(member(i)) ? 1 : 0;
      }
      keep(0);
    }
  }

  /** Keeps the members whose match has this sign, without a branch to mispredict. */
  private void keep(int sign) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      long match = matches[i];
      members[kept] = members[i];
      scores[kept] = scores[i];
      matches[kept] = match;
      kept += Long.signum(match) ^ sign ^ 1;
    }
    size = kept;
  }

  // For each kind of rows.

  void add(long member) {
    members[size++] = member;
  }

  long listTable(long table, long position, int count) {
    long next = gatherer.scanSome(table, position, count);
    for (int i = 0; i < gatherer.size(); i++) {
      add(gatherer.record(i));
    }
    return next % HashTable.END;
  }

  void addNumber(long number) {
    holdsNumbers = true;
    add(number);
  }

  boolean holdsNumbers() {
    return holdsNumbers;
  }

  long number(int index) {
    return members[index];
  }

  private void spell() {
    if (!holdsNumbers) {
      return;
    }
    holdsNumbers = false;
    int room = Blob.size(Integers.MAX_LENGTH);
    long blob = spellings.reserve((long) size * room);
    for (int i = 0; i < size; i++, blob += room) {
      Blob.writePrefix(
          blob, Integers.write(members[i], blob + Blob.prefixBytes(Integers.MAX_LENGTH)));
      members[i] = blob;
    }
  }

  void setMatch(int index, long row) {
    matches[index] = row;
  }

  void matchInTable(long table) {
    spell();
    search.find(table, members, matches, size);
  }
}
