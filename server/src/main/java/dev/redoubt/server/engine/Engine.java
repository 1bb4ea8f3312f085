package dev.redoubt.server.engine;

import dev.redoubt.bytes.CheckedHeap;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.Libraries;
import dev.redoubt.server.storage.memory.CheckedAllocator;
import dev.redoubt.server.storage.memory.SlabAllocator;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The node's data, and the right to touch it.
 *
 * <p>One thread holds the engine at a time, so nothing inside has locks and the log has one order.
 * A loop takes it once for a whole {@link Batch}; anyone else goes through {@link #run}. The holder
 * must not block. The parts may be asked for from any thread, but used only by the holder.
 */
public final class Engine {
  /** What {@code HELLO} and {@code INFO} call a server that is neither sentinel nor cluster. */
  public static final String MODE = "standalone";

  private final Custody custody = new Custody();
  private final Settings settings;
  private final Gate gate;
  private final SlabAllocator allocator = new SlabAllocator();
  private final Room room = new Room(allocator);
  private final Keyspace keyspace;
  private final CommandTable commands = new CommandTable();
  private final Journal journal = new Journal();
  private final Availability availability = new Availability();
  private final Stats stats = new Stats();
  private final InfoReport info;
  private final Observers observers = new Observers();
  private final Events events = new Events();
  private final Watches watches = new Watches(observers);
  private final Timing timing;
  private final Blocking blocking;
  private final Clients clients;
  private final Outbox outbox;
  private final ClientMemory clientMemory;
  private final Access access;
  private final Housekeeping housekeeping;
  private boolean isExpiring;
  private volatile long maxStringBytes;
  private boolean seeksExpiredKeys = true;
  private Command.Handler flushAllAnswer = call -> call.reply().ok();

  /** Background work runs on {@code loop}. */
  public Engine(Settings settings, ScheduledExecutorService loop) {
    this.settings = settings;
    gate = new Gate(settings);
    info = new InfoReport(settings, MODE);
    keyspace =
        new Keyspace(
            settings.get(NodeSettings.DATABASES),
            CheckedHeap.ON ? new CheckedAllocator() : allocator,
            new Expiries(this));
    settings.watch(NodeSettings.PROTO_MAX_BULK_LEN, bytes -> maxStringBytes = bytes);
    timing = new Timing(settings);
    clients = new Clients(this);
    access = new Access(this);
    clientMemory = new ClientMemory(this);
    outbox = new Outbox(this);
    blocking = new Blocking(this);
    housekeeping = new Housekeeping(this, loop);
    housekeeping.addChore(this::expireSome);
    housekeeping.addChore(keyspace::reclaimSome);
    housekeeping.add(new IdleClients(this));
    housekeeping.add(clientMemory.spares::freeIdleBlock);
  }

  /**
   * Holds the engine for {@code work}. Its holder may call this too. A task on a client loop must
   * not, since it may run in the middle of a long command: see {@link Housekeeping#once}.
   */
  public void run(Runnable work) {
    hold(false, work);
  }

  /** For work that touches clients but no data, and so need not wait for a long command. */
  public void runEvenIfBusy(Runnable work) {
    hold(true, work);
  }

  public <T extends @Nullable Object> T call(Supplier<T> work) {
    take(false);
    try {
      return work.get();
    } finally {
      letGo();
    }
  }

  /** Tells a long command to give up, and stops making anyone wait for it. */
  public void beginStopping() {
    custody.stop();
  }

  public boolean isStopping() {
    return custody.isStopping();
  }

  private void hold(boolean evenIfBusy, Runnable work) {
    take(evenIfBusy);
    try {
      work.run();
    } finally {
      letGo();
    }
  }

  void take(boolean evenIfBusy) {
    if (custody.take(evenIfBusy)) {
      readClock();
      keyspace.setExpiry(availability.expiry(false));
      if (!isBusy()) {
        keyspace.settleLoans();
      }
    }
  }

  void letGo() {
    try {
      if (custody.isOutermost() && !isBusy()) {
        keyspace.closeEntries();
        journal.flush();
        observers.beforePosts();
        outbox.deliverPosts();
      }
    } finally {
      custody.letGo();
    }
  }

  boolean isBusy() {
    return custody.isReserved();
  }

  /** As {@link Nesting#serveOthers}. */
  boolean lend(String busyError, Runnable meanwhile) {
    availability.busyRefusal = busyError;
    journal.flush();
    custody.lend(meanwhile);
    return !custody.isStopping();
  }

  void endReservation() {
    availability.busyRefusal = null;
    custody.endReservation();
  }

  /** Any thread may ask. */
  long maxStringBytes(Client client) {
    return client.kind() == Client.Kind.PRIMARY ? NodeSettings.MAX_STRING_BYTES : maxStringBytes;
  }

  /** Time stands still within a unit of the log. */
  void readClock() {
    if (!journal.isInUnit()) {
      keyspace.setNow(System.currentTimeMillis());
    }
  }

  /** Empties the node with no command, so that nothing is logged. */
  public void deleteAllData() {
    keyspace.databases().forEach(Database::flush);
    observers.cleared();
    keyspace.libraries().ifPresent(Libraries::clear);
    keyspace.closeEntries();
  }

  /** {@code answer} gives the reply to each {@code FLUSHALL}, once the keys are gone. */
  public void answerFlushAllWith(Command.Handler answer) {
    flushAllAnswer = answer;
  }

  public void answerFlushAll(Call call) {
    flushAllAnswer.run(call);
  }

  /** While off, an expired key is deleted only when a command meets it. */
  public void setSeeksExpiredKeys(boolean on) {
    seeksExpiredKeys = on;
  }

  private boolean expireSome() {
    keyspace.setExpiry(availability.expiry(false));
    isExpiring = seeksExpiredKeys && keyspace.expireSome();
    blocking.serveReadyKeys();
    return isExpiring;
  }

  /** Whether background work is partway through the keys that are due. */
  public boolean isExpiring() {
    return isExpiring;
  }

  public Settings settings() {
    return settings;
  }

  public Gate gate() {
    return gate;
  }

  public Access access() {
    return access;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public SlabAllocator allocator() {
    return allocator;
  }

  public Room room() {
    return room;
  }

  public CommandTable commands() {
    return commands;
  }

  public Journal journal() {
    return journal;
  }

  public Availability availability() {
    return availability;
  }

  public Stats stats() {
    return stats;
  }

  public InfoReport info() {
    return info;
  }

  public Observers observers() {
    return observers;
  }

  public Timing timing() {
    return timing;
  }

  public Events events() {
    return events;
  }

  public Watches watches() {
    return watches;
  }

  public Blocking blocking() {
    return blocking;
  }

  public Clients clients() {
    return clients;
  }

  public ClientMemory clientMemory() {
    return clientMemory;
  }

  public Outbox outbox() {
    return outbox;
  }

  public Housekeeping housekeeping() {
    return housekeeping;
  }
}
