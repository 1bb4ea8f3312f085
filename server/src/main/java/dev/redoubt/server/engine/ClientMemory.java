package dev.redoubt.server.engine;

import dev.redoubt.bytes.SpareBlocks;
import dev.redoubt.protocol.net.Heaviest;
import dev.redoubt.protocol.net.Unsent;
import dev.redoubt.server.config.MemorySettings;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the {@link Footprint}s of all clients together, by closing those with the largest. The
 * bounds are {@code maxmemory-clients}, a share of the system's memory and a share of the heap.
 *
 * <p>No total is exact at every moment, since sockets drain on other threads and unseen. Instead a
 * sweep weighs every client, and the room that it finds becomes an allowance that all growth is
 * taken from. Only when that is spent can a bound have been passed, and then comes the next sweep.
 * Up to half of the room is set aside for spare blocks, so they too stay within the bounds.
 */
public final class ClientMemory {
  private static final Logger LOG = LoggerFactory.getLogger(ClientMemory.class);
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 4;

  /** Any lower {@code maxmemory-clients} would shut out the client that comes to raise it. */
  private static final long LEAST_CHOSEN_BYTES = 128 * 1024;

  /** Allowed for each client even at a bound, so that sweeps cost little for each request. */
  private static final long LEAST_ALLOWANCE_BYTES = 1024;

  /** Growth by no more than this never costs a client its connection unless it is the heaviest. */
  private static final long HARMLESS_BYTES = 4096;

  /** For the buffers of requests and replies. */
  final SpareBlocks spares = new SpareBlocks();

  final FootprintTotal total = new FootprintTotal();

  private final Engine engine;
  private final AtomicLong allowance = new AtomicLong();
  private long chosenBytes = Long.MAX_VALUE;
  private long systemBytes = Long.MAX_VALUE;

  /** Since posts last left. */
  private long postedBytes;

  ClientMemory(Engine engine) {
    this.engine = engine;
    engine.settings().watch(MemorySettings.MAXMEMORY_CLIENTS, _ -> readSettings());
    engine.settings().watch(MemorySettings.MAXMEMORY, _ -> readSettings());
  }

  private void readSettings() {
    long maxmemory = engine.settings().get(MemorySettings.MAXMEMORY);
    long bytes = engine.settings().get(MemorySettings.MAXMEMORY_CLIENTS).bytesOf(maxmemory);
    chosenBytes = bytes == 0 ? Long.MAX_VALUE : Math.max(bytes, LEAST_CHOSEN_BYTES);
    allowance.set(-1);
  }

  /** The most that the system can spare for clients. It takes effect at once. */
  public void setSystemLimit(long bytes) {
    systemBytes = bytes;
    sweep(Footprint::bytes);
  }

  public long totalBytes() {
    long bytes = total.bytes();
    for (Client client : engine.clients().departing()) {
      bytes += client.footprint().bytesBesideInput();
    }
    return bytes;
  }

  /** What the client could hold if it were alone. */
  long limitBytes(Client client) {
    return client.options().noEvict ? systemBytes : Math.min(chosenBytes, systemBytes);
  }

  /**
   * It is acted on when replies next leave, since clients cannot close in the midst of a command.
   */
  void noteGrowth(long bytes) {
    allowance.addAndGet(-bytes);
  }

  /** Without the engine. */
  void noteInput(Client client, long bytes) {
    if (allowance.addAndGet(-bytes) < 0) {
      engine.runEvenIfBusy(() -> sweepFor(client, bytes, 0));
    }
  }

  /** Comes before a reply is copied for its client, which may be closed afterwards. */
  void makeRoomForReply(Client client, long bytes) {
    if (allowance.addAndGet(-bytes - Unsent.HEAP_BYTES_PER_BUFFER) < 0) {
      sweepFor(client, bytes, bytes);
    }
  }

  /** One command may post to any number of clients before the first of them is weighed. */
  boolean admitsPost(Client client, long bytes) {
    if (postedBytes + bytes > limitBytes(client) && client.posts.mark() + bytes > HARMLESS_BYTES) {
      return false;
    }
    postedBytes += bytes;
    return true;
  }

  void postsHaveLeft() {
    postedBytes = 0;
  }

  void evict(Client client) {
    LOG.warn(
        "Closing client {}: clients hold more than maxmemory-clients or the memory allows",
        client.id());
    engine.stats().evictedClients++;
    client.abort();
  }

  private void sweepFor(Client grower, long growth, long unweighedBytes) {
    Footprint growing = grower.footprint();
    sweep(footprint -> footprint.bytes() + (footprint.equals(growing) ? unweighedBytes : 0));
    if (evictionIsBehind()) {
      allowance.set(-1);
      if (growth > HARMLESS_BYTES && !grower.isAborted) {
        evict(grower);
      }
    }
  }

  private void sweep(ToLongFunction<Footprint> weight) {
    List<Client> clients = engine.clients().withSockets();
    long heapRoom = trim(clients, Footprint::heapBytes, MAX_HEAP_BYTES);
    long room = trim(clients, weight, systemBytes);
    if (chosenBytes != Long.MAX_VALUE) {
      List<Client> evictable = clients.stream().filter(it -> !it.options().noEvict).toList();
      room = Math.min(room, trim(evictable, weight, chosenBytes));
    }
    room -= spares.limitTo(room / 2);
    allowance.set(Math.max(Math.min(room, heapRoom), clients.size() * LEAST_ALLOWANCE_BYTES));
  }

  private long trim(List<Client> clients, ToLongFunction<Footprint> weight, long limitBytes) {
    return Heaviest.evict(
        clients,
        it -> it.isAborted ? 0 : weight.applyAsLong(it.footprint()),
        limitBytes,
        this::evict);
  }

  /**
   * Part of what evicted clients hold is freed only when their loops next turn. The largest is left
   * out, since it may be past the bound alone, and others are not to blame for that.
   */
  private boolean evictionIsBehind() {
    LongSummaryStatistics held =
        engine.clients().departing().stream()
            .filter(client -> client.isAborted)
            .mapToLong(client -> client.footprint().trafficBytes())
            .summaryStatistics();
    return held.getCount() > 1 && held.getSum() - held.getMax() > systemBytes;
  }
}
