package dev.redoubt.server.memory;

import com.google.common.base.Stopwatch;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.server.config.EvictionPolicy;
import dev.redoubt.server.config.MemorySettings;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.storage.Evictor;
import dev.redoubt.server.storage.Keyspace;
import java.util.concurrent.TimeUnit;

/**
 * Brings the bytes in use down to the limit: before a request while that is quick, and otherwise in
 * the background.
 */
final class Eviction {
  private static final long NANOS_PER_TENACITY = 50_000;
  private static final int ENDLESS_TENACITY = 100;

  // Going a little below the limit lets one sample serve many writes.
  private static final long MAX_MARGIN_BYTES = 32 * 1024;
  private static final int MARGIN_DIVISOR = 1024;

  private final Engine engine;
  private final Keyspace keyspace;
  private final Evictor evictor;
  private final Stopwatch overLimit = Stopwatch.createUnstarted();

  private long limitBytes = Long.MAX_VALUE;
  private boolean evicts;
  private boolean onReplicaToo;
  private long patienceNanos;
  private boolean catchingUp;

  /**
   * While catching up, writes wait above this. It starts where the data stood when the limit came
   * into force, and falls by half of what is freed, so writes go on and yet the limit is reached.
   */
  private long ceilingBytes;

  Eviction(Engine engine) {
    this.engine = engine;
    keyspace = engine.keyspace();
    evictor = new Evictor(keyspace);
    Settings settings = engine.settings();
    settings.watch(MemorySettings.MAXMEMORY_POLICY, this::setPolicy);
    settings.watch(MemorySettings.MAXMEMORY_SAMPLES, evictor::setSamplesPerVictim);
    settings.watch(MemorySettings.LFU_LOG_FACTOR, factor -> keyspace.usage().logFactor = factor);
    settings.watch(MemorySettings.LFU_DECAY_TIME, time -> keyspace.usage().decayMinutes = time);
    settings.watch(MemorySettings.REPLICA_IGNORE_MAXMEMORY, ignores -> onReplicaToo = !ignores);
    settings.watch(
        MemorySettings.MAXMEMORY_EVICTION_TENACITY,
        tenacity ->
            patienceNanos =
                tenacity == ENDLESS_TENACITY ? Long.MAX_VALUE : tenacity * NANOS_PER_TENACITY);
  }

  void setLimit(long bytes) {
    limitBytes = bytes;
    rest();
  }

  private void setPolicy(EvictionPolicy policy) {
    evicts = policy != EvictionPolicy.NOEVICTION;
    evictor.choose(policy.order, policy.onlyTimedKeys);
    keyspace.usage().tracked = policy.tracked;
    rest();
  }

  /** Says no if the limit is passed and nothing can be freed. */
  boolean makeRoom() {
    if (catchingUp || !isDue()) {
      return true;
    }
    engine.timing().noteGap();
    long start = System.nanoTime();
    while (freeSome()) {
      if (!isOver()) {
        rest();
        return true;
      }
      if (System.nanoTime() - start > patienceNanos) {
        catchingUp = true;
        engine.housekeeping().wake();
        return true;
      }
    }
    return false;
  }

  /** Says whether it freed something. */
  boolean step() {
    if (isOver() && !overLimit.isRunning()) {
      overLimit.start();
    }
    long before = keyspace.usedBytes();
    if (!isDue() || !freeSome()) {
      rest();
      return false;
    }
    ceilingBytes = Math.max(limitBytes, ceilingBytes - (before - keyspace.usedBytes()) / 2);
    return true;
  }

  boolean isBehind() {
    return catchingUp && keyspace.usedBytes() > ceilingBytes;
  }

  /** How long the data has been over the limit. */
  long overLimitNanos() {
    return overLimit.elapsed(TimeUnit.NANOSECONDS);
  }

  private void rest() {
    catchingUp = false;
    ceilingBytes = Math.max(limitBytes, keyspace.usedBytes());
    if (overLimit.isRunning() && !isOver()) {
      engine.stats().overLimitNanos += overLimitNanos();
      overLimit.reset();
    }
  }

  private boolean isOver() {
    return keyspace.usedBytes() > limitBytes;
  }

  private boolean isDue() {
    return isOver() && engine.availability().allowsEviction(onReplicaToo);
  }

  /** What has been deleted already goes first, lest keys be evicted for its sake. */
  private boolean freeSome() {
    long goal = limitBytes - Math.min(limitBytes / MARGIN_DIVISOR, MAX_MARGIN_BYTES);
    return keyspace.reclaimSome() || (evicts && evictor.evictSome(goal));
  }
}
