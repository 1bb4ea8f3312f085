package dev.redoubt.it.simulation;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.Endpoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Addresses, and routes that may be cut in either direction, be slow, lose and reorder. */
final class Network {
  private static final int LONGEST_USUAL_MICROS = 3_000;

  /** Longer than any of the protocol's short timers. */
  private static final int LONGEST_CONGESTED_MICROS = 700_000;

  private static final class Route {
    boolean cut;
    long lastArrival;
  }

  final List<SimulatedSentinel> sentinels = new ArrayList<>();

  private final World world;
  private final Map<Endpoint, Machine> directory = new HashMap<>();
  private final List<List<Route>> routes = new ArrayList<>();
  private int addressesGiven;
  private int slowOneIn;
  private int lostOneIn;
  private long lagMillis;

  Network(World world) {
    this.world = world;
  }

  /** Returns the number by which a new machine's routes are found. */
  int connect() {
    routes.add(new ArrayList<>());
    for (List<Route> row : routes) {
      while (row.size() < routes.size()) {
        row.add(new Route());
      }
    }
    return routes.size() - 1;
  }

  Endpoint newAddress() {
    return new Endpoint("10.0.0." + ++addressesGiven, 1);
  }

  /** Makes an address lead to a machine, or nowhere. */
  void point(Endpoint address, Machine machine) {
    directory.put(address, machine);
    sentinels.forEach(SimulatedSentinel::resolveAgain);
  }

  Machine resolve(Endpoint address) {
    return directory.get(address);
  }

  SimulatedNode nodeAt(Endpoint address) {
    return resolve(address) instanceof SimulatedNode node ? node : null;
  }

  /** Sends a control message. In bad weather it may be lost, or overtaken, as on a new stream. */
  void send(Machine from, Machine to, Runnable message) {
    Route route = route(from, to);
    if (route.cut || (lostOneIn > 0 && world.oneIn(lostOneIn))) {
      return;
    }
    long arrival = arrival() + MILLISECONDS.toNanos(lagMillis);
    if (lostOneIn == 0) {
      arrival = Math.max(arrival, route.lastArrival);
      route.lastArrival = arrival;
    }
    world.at(arrival, to.inThisRun(message));
  }

  boolean isCut(Machine from, Machine to) {
    return route(from, to).cut;
  }

  /** Returns when something that is sent now would arrive. */
  long arrival() {
    boolean slow = slowOneIn > 0 && world.oneIn(slowOneIn);
    int micros = world.random.nextInt(50, slow ? LONGEST_CONGESTED_MICROS : LONGEST_USUAL_MICROS);
    return world.nowNanos() + MICROSECONDS.toNanos(micros);
  }

  void cut(Machine from, Machine to) {
    world.note(from, "cannot reach " + to);
    route(from, to).cut = true;
  }

  /** Cuts every route between these machines and the rest. */
  void isolate(List<? extends Machine> island) {
    world.note(island, "are cut off");
    for (int other = 0; other < routes.size(); other++) {
      int outside = other;
      if (island.stream().noneMatch(machine -> machine.number == outside)) {
        for (Machine inside : island) {
          routes.get(inside.number).get(outside).cut = true;
          routes.get(outside).get(inside.number).cut = true;
        }
      }
    }
  }

  void congest(int oneIn) {
    world.note("the network", "holds up one message in " + oneIn);
    slowOneIn = oneIn;
  }

  void delayControlMessages(long millis) {
    world.note("the network", "delays each control message by " + millis + " ms");
    lagMillis = millis;
  }

  void loseAndReorder(int oneIn) {
    world.note("the network", "reorders, and loses one message in " + oneIn);
    lostOneIn = oneIn;
  }

  void mend() {
    world.note("the network", "is mended");
    routes.forEach(row -> row.forEach(route -> route.cut = false));
    slowOneIn = 0;
    lostOneIn = 0;
  }

  private Route route(Machine from, Machine to) {
    return routes.get(from.number).get(to.number);
  }
}
