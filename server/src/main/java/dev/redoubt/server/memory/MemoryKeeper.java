package dev.redoubt.server.memory;

import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.storage.Keyspace;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Holds a node to {@code maxmemory}, or without it to what the system has.
 *
 * <p>The limit is on the bytes in use, as in Redis. What makes it true of the process is that
 * {@link Compactor} keeps the free room between them small. Neither that nor {@link Eviction} may
 * pause the node for long, so when one of them falls behind, writes wait for it while reads go on.
 * They also wait for a snapshot whose queue of saved keys has outrun the disk. Buffers are not
 * counted: deletions fill those of replicas, which would call for more deletions.
 */
public final class MemoryKeeper {
  private final Engine engine;
  private final Keyspace keyspace;
  private final Eviction eviction;
  private final Compactor compactor;
  private final SystemGuard guard;
  private final BooleanSupplier snapshotIsBehind;
  private final BooleanSupplier roomMaker = this::makeRoom;

  private long maxBytes;

  private MemoryKeeper(Engine engine, Path root, BooleanSupplier snapshotIsBehind) {
    this.snapshotIsBehind = snapshotIsBehind;
    this.engine = engine;
    keyspace = engine.keyspace();
    eviction = new Eviction(engine);
    compactor = new Compactor(engine);
    guard = new SystemGuard(new SystemMemory(root), engine);
  }

  /** {@code root} is the folder that holds the system's {@code proc} and {@code sys}. */
  public static void install(Engine engine, Path root, BooleanSupplier snapshotIsBehind) {
    MemoryKeeper keeper = new MemoryKeeper(engine, root, snapshotIsBehind);
    engine.settings().watch(MemorySettings.MAXMEMORY, keeper::setMaxBytes);
    engine.housekeeping().add(keeper::step);
    engine.housekeeping().addChore(keeper::compactAtLeisure);
    engine.info().add(Section.MEMORY, keeper::memoryInfo);
    engine.info().add(Section.STATS, keeper::statsInfo);
  }

  private void setMaxBytes(long bytes) {
    maxBytes = bytes;
    guard.warnIfBeyondSystem(bytes);
    eviction.setLimit(bytes == 0 ? Long.MAX_VALUE : bytes);
    drawLine();
  }

  private void drawLine() {
    long systemLine = guard.lineBytes();
    long line = maxBytes == 0 ? systemLine : maxBytes;
    compactor.setLine(line);
    engine.room().keepBelow(line, roomMaker);
  }

  private boolean makeRoom() {
    boolean hasRoom = maxBytes != 0 && eviction.makeRoom();
    compactor.noteGrowth();
    if (isBehind()) {
      engine.availability().setAwaitsRoom(true);
    }
    return hasRoom;
  }

  private boolean step() {
    drawLine();
    boolean evicted = eviction.step();
    boolean compacted = compactor.isOverLine() && compactor.step();
    engine.availability().setAwaitsRoom(isBehind());
    return evicted || compacted;
  }

  private boolean compactAtLeisure() {
    return !compactor.isOverLine() && compactor.step();
  }

  private boolean isBehind() {
    return eviction.isBehind() || compactor.isBehind() || snapshotIsBehind.getAsBoolean();
  }

  private void memoryInfo(Fields fields) {
    long used = keyspace.usedBytes();
    long held = keyspace.heldBytes();
    guard.totalBytes().ifPresent(bytes -> fields.put("total_system_memory", bytes));
    fields.put("allocator_frag_ratio", Fields.twoDecimals((double) held / (double) used));
    fields.put("allocator_frag_bytes", held - used);
    fields.put("active_defrag_running", compactor.isRunning());
    fields.put("lazyfree_pending_objects", keyspace.awaitingReclaim());
    fields.put("lazyfreed_objects", keyspace.reclaimed());
  }

  private void statsInfo(Fields fields) {
    long current = eviction.overLimitNanos();
    fields.put("evicted_keys", engine.stats().evictedKeys);
    fields.put("total_eviction_exceeded_time", millis(engine.stats().overLimitNanos + current));
    fields.put("current_eviction_exceeded_time", millis(current));
    fields.put("active_defrag_hits", engine.stats().compactedBlocks);
    fields.put("total_active_defrag_time", millis(engine.stats().compactionNanos));
  }

  private static long millis(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(nanos);
  }
}
