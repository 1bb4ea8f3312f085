package dev.redoubt.server.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connected clients, oldest first. */
public final class Clients {
  final RequestQueue.Spares spareQueues = new RequestQueue.Spares();
  int suspended;

  private final Engine engine;
  private final Map<Long, Client> connected = new LinkedHashMap<>();

  /** The thread of the links removes from it, and must not wait for the engine. */
  private final Set<Client> replicas = ConcurrentHashMap.newKeySet();

  /** Those that have ended, but whose sockets still hold memory. Their loops remove them. */
  private final Set<Client> departing = ConcurrentHashMap.newKeySet();

  private long lastId;

  Clients(Engine engine) {
    this.engine = engine;
  }

  /** The connection's loop must {@link Client#close} it, and release its requests, in the end. */
  public Client add(Client.Kind kind, Connection connection) {
    Client client = new Client(engine, ++lastId, kind, connection);
    connected.put(client.id(), client);
    return client;
  }

  public @Nullable Client withId(long id) {
    return connected.get(id);
  }

  public int count() {
    return connected.size();
  }

  public int suspendedCount() {
    return suspended;
  }

  /** With those that have ended but have yet to take their last replies. */
  public int socketCount() {
    return connected.size() + departing.size();
  }

  /** A copy, so clients may be closed while it is walked. */
  public List<Client> all() {
    return List.copyOf(connected.values());
  }

  /** Also among those whose sockets were handed over to replication, for the operator to see. */
  public List<Client> matching(Predicate<Client> test) {
    List<Client> found = new ArrayList<>();
    for (Client client : connected.values()) {
      if (test.test(client)) {
        found.add(client);
      }
    }
    if (found.addAll(replicas.stream().filter(test).toList())) {
      found.sort(Comparator.comparingLong(Client::id));
    }
    return found;
  }

  /** As {@link #matching}, but without a search. */
  public List<Client> matchingId(long id) {
    Client client = withId(id);
    return client == null
        ? replicas.stream().filter(replica -> replica.id() == id).toList()
        : List.of(client);
  }

  /** A copy of those that {@link #socketCount} counts. */
  List<Client> withSockets() {
    return Stream.concat(connected.values().stream(), departing.stream()).toList();
  }

  Set<Client> departing() {
    return departing;
  }

  void listAsDeparting(Client client) {
    if (client.footprint().trafficBytes() > 0 && departing.add(client)) {
      client.connection().channel().closeFuture().addListener(_ -> departing.remove(client));
    }
  }

  void listAsReplica(Client client) {
    replicas.add(client);
    client.connection().channel().closeFuture().addListener(_ -> replicas.remove(client));
  }

  boolean isReplica(Client client) {
    return replicas.contains(client);
  }

  void remove(Client client) {
    connected.remove(client.id());
  }
}
