package dev.redoubt.replication.group;

import dev.redoubt.protocol.control.AwakeClock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Things that are forgotten unless they are seen again. */
final class Recent<K, V> {
  /** Several times the period at which sentinels repeat orders and replicas retry. */
  static final long MEMORY_MILLIS = 2_000;

  /** Keeps a status small whatever connects. */
  private static final int CAPACITY = 64;

  private record Sighting<V>(V value, long at) {}

  private final Map<K, Sighting<V>> sightings = new LinkedHashMap<>();
  private final AwakeClock awake;

  Recent(AwakeClock awake) {
    this.awake = awake;
  }

  void see(K key, V value) {
    if (sightings.size() < CAPACITY || sightings.containsKey(key)) {
      sightings.put(key, new Sighting<>(value, awake.millis()));
    }
  }

  void forgetOld() {
    if (!sightings.isEmpty()) {
      sightings.values().removeIf(sighting -> awake.since(sighting.at()) > MEMORY_MILLIS);
    }
  }

  boolean isEmpty() {
    return sightings.isEmpty();
  }

  List<V> values() {
    var values = new ArrayList<V>();
    sightings.values().forEach(sighting -> values.add(sighting.value()));
    return values;
  }
}
