package dev.redoubt.server.config;

import static dev.redoubt.server.storage.Evictor.Order.CHANCE;
import static dev.redoubt.server.storage.Evictor.Order.DEADLINE;
import static dev.redoubt.server.storage.Evictor.Order.USAGE;
import static dev.redoubt.server.storage.Usage.Tracked.FREQUENCY;
import static dev.redoubt.server.storage.Usage.Tracked.LAST_ACCESS;
import static dev.redoubt.server.storage.Usage.Tracked.LAST_WRITE;

import dev.redoubt.server.storage.Evictor;
import dev.redoubt.server.storage.Usage;

/** The values of {@code maxmemory-policy}, in Redis's order. */
public enum EvictionPolicy {
  VOLATILE_LRU(true, USAGE, LAST_ACCESS),
  VOLATILE_LFU(true, USAGE, FREQUENCY),
  VOLATILE_RANDOM(true, CHANCE, LAST_ACCESS),
  VOLATILE_TTL(true, DEADLINE, LAST_ACCESS),
  VOLATILE_LRM(true, USAGE, LAST_WRITE),
  ALLKEYS_LRU(false, USAGE, LAST_ACCESS),
  ALLKEYS_LFU(false, USAGE, FREQUENCY),
  ALLKEYS_RANDOM(false, CHANCE, LAST_ACCESS),
  ALLKEYS_LRM(false, USAGE, LAST_WRITE),
  NOEVICTION(false, USAGE, LAST_ACCESS);

  public final boolean onlyTimedKeys;
  public final Evictor.Order order;
  public final Usage.Tracked tracked;

  EvictionPolicy(boolean onlyTimedKeys, Evictor.Order order, Usage.Tracked tracked) {
    this.onlyTimedKeys = onlyTimedKeys;
    this.order = order;
    this.tracked = tracked;
  }
}
