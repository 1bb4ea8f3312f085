package dev.redoubt.server.memory;

import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.engine.ClientMemory;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.memory.SystemMemory.Supply;
import dev.redoubt.server.storage.Keyspace;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out how much data and clients may hold before the system would end the process. Between
 * looks at the system, the data's own growth is known exactly and the reserve covers the rest.
 */
final class SystemGuard {
  private static final Logger LOG = LoggerFactory.getLogger(SystemGuard.class);

  // It looks again before memory could have run out at a byte a nanosecond, within these bounds.
  private static final long MIN_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MAX_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long WARNING_PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** It also looks once the data has taken a quarter of the spare memory, and at least this. */
  private static final long MIN_GROWTH_BYTES = 32L << 20;

  /** A large request is copied into the data, the log and the backlog before it is freed. */
  private static final int COPIES_OF_A_REQUEST = 4;

  /** Half of the smallest reserve, so that a full node still serves. */
  private static final long LEAST_CLIENT_BYTES = 16L << 20;

  private final SystemMemory system;
  private final Optional<Long> totalBytes;
  private final Engine engine;
  private final Keyspace keyspace;

  private long lineBytes = Long.MAX_VALUE;
  private long nextLookNanos = System.nanoTime();
  private long nextLookBytes = Long.MAX_VALUE;
  private long nextWarningNanos = System.nanoTime();

  SystemGuard(SystemMemory system, Engine engine) {
    this.system = system;
    totalBytes = system.machine().map(Supply::limitBytes);
    this.engine = engine;
    keyspace = engine.keyspace();
  }

  long lineBytes() {
    long now = System.nanoTime();
    if (now - nextLookNanos >= 0 || keyspace.heldBytes() >= nextLookBytes) {
      nextLookNanos = now + MAX_PERIOD_NANOS;
      nextLookBytes = Long.MAX_VALUE;
      system.scarcest().ifPresent(supply -> redraw(supply, now));
    }
    return lineBytes;
  }

  Optional<Long> totalBytes() {
    return totalBytes;
  }

  void warnIfBeyondSystem(long maxmemory) {
    if (maxmemory > 0) {
      system
          .scarcest()
          .filter(supply -> maxmemory > supply.limitBytes() - supply.reserveBytes())
          .ifPresent(
              supply ->
                  LOG.warn(
                      "maxmemory is {} MB, but the {} has {} MB in all: the node may be killed",
                      maxmemory >> 20,
                      supply.owner(),
                      supply.limitBytes() >> 20));
    }
  }

  private void redraw(Supply supply, long now) {
    lineBytes = keyspace.heldBytes() + supply.spareBytes();
    nextLookNanos = now + Math.clamp(supply.spareBytes(), MIN_PERIOD_NANOS, MAX_PERIOD_NANOS);
    nextLookBytes = keyspace.heldBytes() + Math.max(supply.spareBytes() / 4, MIN_GROWTH_BYTES);
    engine.room().setSystemLine(lineBytes);
    ClientMemory clients = engine.clientMemory();
    long share = (supply.availableBytes() + clients.totalBytes()) / COPIES_OF_A_REQUEST;
    clients.setSystemLimit(Math.max(share, LEAST_CLIENT_BYTES));
    if (supply.spareBytes() >= 0) {
      return;
    }
    keyspace.purge();
    if (now - nextWarningNanos >= 0 && engine.settings().get(MemorySettings.MAXMEMORY) == 0) {
      nextWarningNanos = now + WARNING_PERIOD_NANOS;
      LOG.warn(
          "The {} has {} of {} MB left, so writes that need memory get OOM. Delete keys, give it"
              + " more memory, or set maxmemory with an eviction policy.",
          supply.owner(),
          supply.availableBytes() >> 20,
          supply.limitBytes() >> 20);
    }
  }
}
