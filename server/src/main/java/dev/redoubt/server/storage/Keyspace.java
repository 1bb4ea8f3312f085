package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Allocator;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All the databases of a node. Work on it goes in units, usually commands: each opens entries,
 * reads and writes through them, and ends with {@link #closeEntries}.
 */
public final class Keyspace {
  /** Hears of the deletions that no command asked for. */
  public interface Observer {
    void expired(Database database, Slice key);

    void evicted(Database database, Slice key);

    /** Fields of a hash have been deleted, and with the last of them the key. */
    void fieldsExpired(Database database, Slice key, List<Slice> fields, boolean keyIsGone);
  }

  private static final int USUAL_ENTRIES = 16;

  /** Cursors beyond these are given up after the command that needed them. */
  private static final int KEPT_ENTRIES = Prefetcher.CAPACITY;

  final Observer observer;
  final Reclaimer reclaimer;
  final PiecewiseSaves piecewiseSaves;

  /** For a look at one key after another, outside the open entries. */
  final Entry glanced;

  final Heap heap;
  private final Usage usage = new Usage();
  private final Prefetcher prefetcher = new Prefetcher();
  private final List<Database> databases;

  private Entry[] entries = new Entry[0];
  private int openEntries;
  private long lastTableVersion;
  private long changes;
  private boolean wideRead;
  private boolean wideChange;

  private long now;
  private Expiry expiry = Expiry.DELETE;
  private int nextToExpire;
  private @Nullable Snapshot snapshot;
  private @Nullable Libraries libraries;

  public Keyspace(int databaseCount, Allocator allocator, Observer observer) {
    this.observer = observer;
    this.heap = new Heap(allocator);
    this.piecewiseSaves = new PiecewiseSaves(this, heap);
    this.reclaimer = new Reclaimer(heap, piecewiseSaves::adopt);
    this.glanced = new Entry(this, heap);
    this.databases =
        IntStream.range(0, databaseCount).mapToObj(n -> new Database(this, n, newTable())).toList();
  }

  public List<Database> databases() {
    return databases;
  }

  public Prefetcher prefetcher() {
    return prefetcher;
  }

  /** Empty only for a keyspace that is no part of a node. */
  public Optional<Libraries> libraries() {
    return Optional.ofNullable(libraries);
  }

  public void keepLibrariesIn(Libraries keeper) {
    libraries = keeper;
  }

  public EncodingLimits limits() {
    return heap.limits();
  }

  public Usage usage() {
    return usage;
  }

  public boolean hasTimedFields() {
    return databases.stream().anyMatch(database -> database.hashesWithTimedFields() > 0);
  }

  /** A deleted string that is still on loan counts as its borrower's, and so evicts nothing. */
  public long usedBytes() {
    return heap.allocator().usedBytes() - heap.loans().orphanBytes();
  }

  /** What the allocator has taken from the system for that. */
  public long heldBytes() {
    return heap.allocator().heldBytes() - heap.loans().orphanBytes();
  }

  /** Gives spare memory back to the system. */
  public void purge() {
    heap.allocator().purge();
  }

  /** Unix milliseconds. Time stands still between calls of {@link #setNow}. */
  public long now() {
    return now;
  }

  public void setNow(long unixMillis) {
    now = unixMillis;
    usage.setNow(unixMillis);
  }

  public void setExpiry(Expiry expiry) {
    this.expiry = expiry;
  }

  /** Whether a write that sets this deadline should delete the key instead. */
  public boolean isPast(long deadline) {
    return deadline <= now && expiry == Expiry.DELETE;
  }

  /** Rises with each write that a command makes, and not with expiry. */
  public long changes() {
    return changes;
  }

  public int openEntries() {
    return openEntries;
  }

  public Entry openEntry(int index) {
    return entries[index];
  }

  /** Whether this unit of work has learnt something of keys that it did not open. */
  public boolean hasReadWidely() {
    return wideRead;
  }

  public void forgetWideRead() {
    wideRead = false;
  }

  /** Whether this unit of work has changed keys that it did not open. */
  public boolean hasChangedWidely() {
    return wideChange;
  }

  public void closeEntries() {
    for (int i = 0; i < openEntries; i++) {
      entries[i].close();
    }
    if (entries.length > KEPT_ENTRIES) {
      entries = Arrays.copyOf(entries, USUAL_ENTRIES);
    }
    openEntries = 0;
    wideRead = false;
    wideChange = false;
  }

  /** Deletes a few expired keys, and says whether there may be more. */
  public boolean expireSome() {
    for (int i = 0; i < databases.size() && deletesExpiredKeys(); i++) {
      nextToExpire = (nextToExpire + 1) % databases.size();
      if (databases.get(nextToExpire).expireSome()) {
        return true;
      }
    }
    return false;
  }

  /** Frees some of what was deleted, and says whether there is more. */
  public boolean reclaimSome() {
    return heap.allocator().returnSome() || reclaimer.reclaimSome();
  }

  /** Takes note of the {@link Loan}s that have been given back. It comes between commands. */
  public void settleLoans() {
    heap.loans().settle();
  }

  /** How many deleted values and flushed databases have yet to be freed. */
  public int awaitingReclaim() {
    return reclaimer.pending();
  }

  /** How many have been freed that way. */
  public long reclaimed() {
    return reclaimer.finished();
  }

  /** Whether a snapshot is partway through a large value, whose blocks must not move. */
  public boolean isSavingLargeValue() {
    return !piecewiseSaves.isEmpty();
  }

  public boolean isSnapshotRunning() {
    return snapshot != null && !snapshot.isFinished();
  }

  /** Starts a snapshot of this moment. Only one runs at a time. */
  public Snapshot beginSnapshot(Snapshot.Writer writer) {
    if (isSnapshotRunning()) {
      throw new IllegalStateException("A snapshot is already running");
    }
    snapshot = new Snapshot(databases, new Entry(this, heap), writer, piecewiseSaves);
    return snapshot;
  }

  KeyTable newTable() {
    return new KeyTable(heap, () -> ++lastTableVersion);
  }

  Entry nextEntry() {
    if (openEntries == entries.length) {
      addEntries();
    }
    return entries[openEntries++];
  }

  private void addEntries() {
    entries = Arrays.copyOf(entries, Math.max(USUAL_ENTRIES, 2 * openEntries));
    for (int i = openEntries; i < entries.length; i++) {
      entries[i] = new Entry(this, heap);
    }
  }

  boolean hasExpired(long deadline) {
    return deadline != Entry.NEVER && deadline < now && expiry != Expiry.IGNORE;
  }

  boolean deletesExpiredKeys() {
    return expiry == Expiry.DELETE;
  }

  /**
   * Counts a change to something that is logged but is no key. Like any write, it reveals the log.
   */
  public void countOutsideChange() {
    changes++;
    wideRead = true;
  }

  void countChange() {
    changes++;
  }

  void countWideChange() {
    changes++;
    wideChange = true;
  }

  void noteWideRead() {
    wideRead = true;
  }
}
