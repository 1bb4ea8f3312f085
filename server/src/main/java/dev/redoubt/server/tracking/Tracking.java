package dev.redoubt.server.tracking;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.KeyMap;
import dev.redoubt.server.engine.Observer;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers who has read which key, and tells them once when it changes. As in Redis a key is known
 * by its name alone, whatever the database.
 *
 * <p>Readers are kept as ids, so a client that leaves costs nothing at the time. Its ids go when
 * their keys change or are evicted, or when the last client turns tracking off.
 */
final class Tracking implements Observer {
  private static final int EVICTIONS_PER_STEP = 1000;

  /** Whatever {@code tracking-table-max-keys} allows, the table must fit the heap. */
  private static final long MAX_TABLE_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private static final int BYTES_PER_KEY = 224;
  private static final int BYTES_PER_READING = 64;

  final Broadcasts broadcasts = new Broadcasts();

  private final Engine engine;
  private final LongObjectMap<Tracker> trackers = new LongObjectHashMap<>();
  private final KeyMap<Readers> readers = new KeyMap<>(Readers::new);
  private long readings;
  private long nameBytes;
  private long maxKeys;

  Tracking(Engine engine) {
    this.engine = engine;
    engine.settings().watch(NodeSettings.TRACKING_TABLE_MAX_KEYS, keys -> maxKeys = keys);
    engine.housekeeping().add(this::evictSome);
  }

  /** Turns tracking on, unless it is. It ends when the tracker is detached. */
  Tracker enlist(Client client) {
    Tracker tracker =
        trackers.computeIfAbsent(
            client.id(), _ -> new Tracker(client, engine.clients(), this::dismiss));
    client.attach(tracker);
    engine.observers().keep(this, true);
    return tracker;
  }

  private void dismiss(Tracker tracker) {
    trackers.remove(tracker.client.id());
    broadcasts.unfollowAll(tracker);
    if (trackers.isEmpty()) {
      engine.observers().keep(this, false);
      broadcasts.send(); // To nobody, but it forgets the noted keys.
      forgetReaders();
    }
  }

  int clients() {
    return trackers.size();
  }

  void describe(Fields fields) {
    fields.put("tracking_total_keys", readers.size());
    fields.put("tracking_total_items", readings);
    fields.put("tracking_total_prefixes", broadcasts.size());
  }

  @Override
  public void afterCommand(Call call) {
    Keyspace keyspace = call.keyspace();
    if (keyspace.hasChangedWidely()) {
      cleared();
    }
    for (int i = 0; i < keyspace.openEntries(); i++) {
      Entry entry = keyspace.openEntry(i);
      if (entry.isChangedForWatchers()) {
        changed(entry.key(), call.client());
      }
    }
    Tracker tracker = call.client().attachment(Tracker.class);
    if (tracker != null) {
      noteReads(call, tracker);
    }
    if (!call.isNested()) {
      evictSome();
    }
  }

  private void noteReads(Call call, Tracker tracker) {
    Command command = call.command();
    if (command.has(Flag.READONLY) && !command.isScripting() && tracker.cachesWhatItReads()) {
      for (int nth = 0; nth < command.keys().size(); nth++) {
        KeySpec keys = command.keys().get(nth);
        int end = keys.end(call.args());
        for (int i = keys.start(call.args(), 0); i < end; i += keys.step()) {
          noteRead(call.arg(i), call.client());
        }
      }
    }
    if (tracker.makesException
        && !call.isNested()
        && call.client().transaction() == null
        && !command.name().startsWith("client|")) {
      tracker.makesException = false;
    }
  }

  private void noteRead(Slice key, Client reader) {
    Readers ids = readers.findOrAdd(0, key).value();
    nameBytes += ids.size() == 0 ? key.length() : 0;
    readings += ids.add(reader.id()) ? 1 : 0;
    while (tableBytes() > MAX_TABLE_BYTES) {
      invalidate(readers.oldest(), null);
    }
  }

  private long tableBytes() {
    return nameBytes + (long) readers.size() * BYTES_PER_KEY + readings * BYTES_PER_READING;
  }

  @Override
  public void expired(Database database, Slice key) {
    changed(key, null);
  }

  @Override
  public void beforePosts() {
    broadcasts.send();
  }

  @Override
  public void cleared() {
    trackers.values().forEach(Tracker::invalidateEverything);
    forgetReaders();
  }

  private void changed(Slice key, @Nullable Client writer) {
    Tracker own = writer == null ? null : writer.attachment(Tracker.class);
    broadcasts.note(key, own != null && own.noLoop ? writer : null);
    var cached = readers.find(0, key);
    if (cached != null) {
      invalidate(cached, writer);
    }
  }

  private void invalidate(KeyMap.Item<Readers> key, @Nullable Client writer) {
    for (int i = 0; i < key.value().size(); i++) {
      Tracker tracker = trackers.get(key.value().get(i));
      if (tracker != null && tracker.mode != Mode.BCAST && tracker.wantsChangeBy(writer)) {
        tracker.invalidate(key.name());
      }
    }
    readings -= key.value().size();
    nameBytes -= key.name().length();
    key.value().clear();
    readers.remove(key);
  }

  /** Says whether there are still too many keys. */
  private boolean evictSome() {
    for (int i = 0; i < EVICTIONS_PER_STEP && isOverfull(); i++) {
      invalidate(readers.oldest(), null);
    }
    return isOverfull();
  }

  private boolean isOverfull() {
    return maxKeys > 0 && readers.size() > maxKeys;
  }

  private void forgetReaders() {
    readers.clear();
    readings = 0;
    nameBytes = 0;
  }
}
