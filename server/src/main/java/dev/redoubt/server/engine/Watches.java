package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** The keys that clients {@code WATCH}. */
public final class Watches implements Observer {
  /** A watcher's table never shrinks, so one that has held more is not used again. */
  private static final int KEPT_KEYS = 64;

  /** A key that is watched. */
  private static final class Watched {
    int watchers;
    long changes;
  }

  /** A key, and how things stood when it was first watched. */
  private record Watch(
      KeyMap.Item<Watched> key, long changes, Database database, long generation, boolean existed) {
    /** Flushing and swapping touch no key by name, and a replica only hides an expired one. */
    boolean hasChangedSilently() {
      boolean exists = database.open(key.name()).exists();
      return existed != exists || (exists && generation != database.generation());
    }

    boolean isDisturbed() {
      return hasChangedSilently() || changes != key.value().changes;
    }
  }

  final class Watcher implements Client.Attachment {
    private final SequencedMap<Watched, Watch> watches = new LinkedHashMap<>();
    private final Footprint footprint;

    Watcher(Footprint footprint) {
      this.footprint = footprint;
    }

    @Override
    public void detached() {
      forgetKeys();
    }

    private void forgetKeys() {
      watchingClients -= watches.isEmpty() ? 0 : 1;
      while (!watches.isEmpty()) {
        var key = watches.pollFirstEntry().getValue().key;
        footprint.removeName(key.name());
        if (--key.value().watchers == 0) {
          watched.remove(key);
          observers.keep(Watches.this, !watched.isEmpty());
        }
      }
    }
  }

  private final Observers observers;
  private final KeyMap<Watched> watched = new KeyMap<>(Watched::new);
  private int watchingClients;

  Watches(Observers observers) {
    this.observers = observers;
  }

  public void watch(Client client, Entry entry) {
    Watcher watcher = client.attachment(Watcher.class);
    if (watcher == null) {
      watcher = new Watcher(client.footprint());
      client.attach(watcher);
    }
    Database database = client.database();
    var key = watched.findOrAdd(database.number(), entry.key());
    var watch =
        new Watch(key, key.value().changes, database, database.generation(), entry.exists());
    watchingClients += watcher.watches.isEmpty() ? 1 : 0;
    if (watcher.watches.putIfAbsent(key.value(), watch) == null) {
      key.value().watchers++;
      watcher.footprint.addName(key.name());
    }
    observers.keep(this, true);
  }

  public void unwatch(Client client) {
    Watcher watcher = client.attachment(Watcher.class);
    if (watcher != null && watcher.watches.size() > KEPT_KEYS) {
      client.detach(Watcher.class);
    } else if (watcher != null) {
      watcher.forgetKeys();
    }
  }

  /** Whether any key that the client watches has changed since. */
  public boolean isDisturbed(Call call) {
    Watcher watcher = call.client().attachment(Watcher.class);
    if (watcher == null) {
      return false;
    }
    boolean disturbed = false;
    for (Watch watch : watcher.watches.values()) {
      disturbed = disturbed || watch.isDisturbed();
    }
    call.closeKeys();
    return disturbed;
  }

  static int keysWatchedBy(Client client) {
    Watcher watcher = client.attachment(Watcher.class);
    return watcher == null ? 0 : watcher.watches.size();
  }

  public int watchingClients() {
    return watchingClients;
  }

  public int watchedKeys() {
    return watched.size();
  }

  @Override
  public void afterCommand(Call call) {
    Keyspace keyspace = call.keyspace();
    for (int i = 0; i < keyspace.openEntries(); i++) {
      Entry entry = keyspace.openEntry(i);
      if (entry.isChangedForWatchers()) {
        disturb(entry.database(), entry.key());
      }
    }
  }

  @Override
  public void expired(Database database, Slice key) {
    disturb(database.number(), key);
  }

  private void disturb(int database, Slice name) {
    var key = watched.find(database, name);
    if (key != null) {
      key.value().changes++;
    }
  }
}
