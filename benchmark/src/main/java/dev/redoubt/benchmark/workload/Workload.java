package dev.redoubt.benchmark.workload;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;

/**
 * One row of the table. Unless it says otherwise, 50 connections send 64 of its mix at a time.
 *
 * @param clients the connections that are measured
 * @param extras connections that serve or listen to them
 */
public record Workload(
    String name, DataSet data, Role clients, List<Role> extras, Stage stage, Set<Trait> traits) {

  public enum Trait {
    /** A nil or empty reply is expected. Elsewhere it means that the data has run out. */
    MISSES,
    /** The clients or the extras must be sent messages. */
    MESSAGES,
    /** Each request is a message to each of the extras, and is not done until they have it. */
    HEARD,
    /** Each batch goes over a new connection. */
    RECONNECTS,
    /** It adds keys, so it is measured over a fixed number of requests from an empty server. */
    GROWS,
    /** The figure is the 99.9th percentile in an open loop, at half the faster peer's peak rate. */
    LATENCY
  }

  Workload(String name, DataSet data, List<String> mix) {
    this(name, data, new Role(50, 64, "", mix), List.of(), Stage.SHARED, Set.of());
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  Workload with(Trait trait) {
    return new Workload(name, data, clients, extras, stage, Sets.union(traits, Set.of(trait)));
  }

  Workload on(Stage other) {
    return new Workload(name, data, clients, extras, other, traits);
  }

  Workload connections(int count) {
    return sentBy(new Role(count, clients.depth(), clients.greeting(), clients.mix()));
  }

  Workload depth(int depth) {
    return sentBy(new Role(clients.connections(), depth, clients.greeting(), clients.mix()));
  }

  /** For commands that take so long that a few connections keep a server busy. */
  Workload heavy() {
    return connections(4).depth(1);
  }

  Workload greeting(String commands) {
    return sentBy(new Role(clients.connections(), clients.depth(), commands, clients.mix()));
  }

  Workload heardBy(int connections, String subscription) {
    return amongIdle(connections, subscription).with(Trait.HEARD);
  }

  /** Beside connections that send the greeting and then nothing. */
  Workload amongIdle(int connections, String greeting) {
    return beside(new Role(connections, 1, greeting, List.of()));
  }

  Workload servedBy(int connections, String commands) {
    return beside(new Role(connections, 1, "", List.of(commands)));
  }

  private Workload sentBy(Role role) {
    return new Workload(name, data, role, extras, stage, traits);
  }

  private Workload beside(Role role) {
    return new Workload(name, data, clients, List.of(role), stage, traits);
  }
}
