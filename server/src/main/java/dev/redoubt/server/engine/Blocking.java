package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The clients that wait for keys. When a command has changed such a key, the waiters' commands are
 * run again, first come first served, before anyone else's. So a waiter's write is an ordinary one.
 */
public final class Blocking implements Observer {
  /** A retry may write, so during a pause it is put off by this much at a time. */
  private static final long PAUSED_ALARM_MILLIS = 20;

  /** A client's wait, for keys or for anything else. */
  private static final class Suspension {
    final Consumer<Reply> onTimeout;
    final Runnable onEnd;
    @Nullable Future<?> timer;

    Suspension(Consumer<Reply> onTimeout, Runnable onEnd) {
      this.onTimeout = onTimeout;
      this.onEnd = onEnd;
    }
  }

  private final Engine engine;
  private final Map<Client, Suspension> suspensions = new LinkedHashMap<>();
  private final Dispatcher dispatcher;
  private final Lines lines = new Lines();
  private final Map<Client, Waiter> waiters = new LinkedHashMap<>();

  /** While a line is walked, those who are done stay in it. */
  private final List<Waiter> leaving = new ArrayList<>();

  private boolean serving;
  private boolean blockedAgain;

  Blocking(Engine engine) {
    this.engine = engine;
    dispatcher = new Dispatcher(engine, () -> {});
  }

  /** Suspends the client. If it times out, or if the call is nested, the reply is a null array. */
  public void block(Call call, Wait wait) {
    if (call.isNested() || call.client().kind() == Client.Kind.PRIMARY) {
      call.reply().nilArray();
    } else if (serving) {
      blockedAgain = true;
    } else if (call.client().footprint().hasRoomForNames(call.count())) {
      enter(new Waiter(call, wait));
    } else {
      // Not thrown, since the command may have written: XREADGROUP makes its consumer first.
      engine.stats().countError(Footprint.TOO_MANY_NAMES);
      call.reply().error(Footprint.TOO_MANY_NAMES);
    }
  }

  /**
   * Suspends a client until it is {@linkplain #unblock unblocked} or the time is up.
   *
   * @param timeoutMillis 0 waits for ever
   * @param onEnd runs however the wait ends, even if the client closes
   */
  public void suspend(
      Client client, long timeoutMillis, Consumer<Reply> onTimeout, Runnable onEnd) {
    var suspension = new Suspension(onTimeout, onEnd);
    suspensions.put(client, suspension);
    if (timeoutMillis > 0) {
      suspension.timer = schedule(client, timeoutMillis, () -> timeOut(client));
    }
    client.suspend(() -> endSuspension(client));
  }

  /** Has a call that has just blocked retried after a time, even if none of its keys changes. */
  public void retryLater(Call call, long millis) {
    Waiter waiter = waiters.get(call.client());
    if (waiter != null) {
      setAlarm(waiter, millis);
    }
  }

  private void setAlarm(Waiter waiter, long millis) {
    cancel(waiter.alarm);
    waiter.alarm = schedule(waiter.client, millis, () -> ring(waiter));
  }

  private void ring(Waiter waiter) {
    if (engine.availability().isPaused()) {
      setAlarm(waiter, PAUSED_ALARM_MILLIS);
    } else {
      lines.markReady(waiter);
      serveReadyKeys();
    }
  }

  /** Ends a client's wait with this reply, and says whether it was waiting. */
  public boolean unblock(Client client, Consumer<Reply> answer) {
    boolean waiting = endSuspension(client);
    if (waiting) {
      client.resume(answer);
    }
    return waiting;
  }

  /** As {@link #unblock}, with a reply that shows no data and so awaits nobody else's writes. */
  public void unblockWithoutData(Client client, Consumer<Reply> answer) {
    if (endSuspension(client)) {
      client.resume(answer, /* showsData= */ false);
    }
  }

  /** Ends a client's wait as if its time were up, and says whether it was waiting. */
  public boolean timeOut(Client client) {
    Suspension suspension = suspensions.get(client);
    return suspension != null && unblock(client, suspension.onTimeout);
  }

  /** Ends every wait but those of reads with an error, and then its connection. */
  public void failAll(String error) {
    for (Client client : List.copyOf(suspensions.keySet())) {
      Waiter waiter = waiters.get(client);
      if (waiter == null || waiter.command.writes) {
        unblock(client, reply -> reply.error(error));
        client.finish();
        engine.outbox().finishIfAsked(client);
      }
    }
  }

  /** Whether the running command is that of a waiter, being tried again. */
  public boolean isRetrying() {
    return serving;
  }

  public int keys() {
    return lines.size();
  }

  public long keysWakingOnLoss() {
    return lines.countWakingOnLoss();
  }

  private void enter(Waiter waiter) {
    Client client = waiter.client;
    lines.add(waiter);
    waiters.put(client, waiter);
    suspend(client, waiter.wait.timeoutMillis(), Reply::nilArray, () -> leave(client));
    engine.observers().keep(this, true);
  }

  private boolean endSuspension(Client client) {
    Suspension suspension = suspensions.remove(client);
    if (suspension != null) {
      cancel(suspension.timer);
      suspension.onEnd.run();
    }
    return suspension != null;
  }

  /** Does the work later, between commands, if the client's present wait has not ended. */
  private Future<?> schedule(Client client, long millis, Runnable work) {
    Suspension present = suspensions.get(client);
    Runnable guarded =
        () -> {
          if (Objects.equals(present, suspensions.get(client))) {
            work.run();
          }
        };
    return client
        .connection()
        .channel()
        .eventLoop()
        .schedule(() -> engine.housekeeping().once(guarded), millis, TimeUnit.MILLISECONDS);
  }

  private void leave(Client client) {
    Waiter waiter = waiters.remove(client);
    if (waiter != null && serving) {
      leaving.add(waiter);
    } else if (waiter != null) {
      unlink(waiter);
    }
  }

  private void unlink(Waiter waiter) {
    lines.remove(waiter);
    cancel(waiter.alarm);
    waiter.release();
    engine.observers().keep(this, lines.size() > 0);
  }

  private static void cancel(@Nullable Future<?> task) {
    if (task != null) {
      task.cancel(false);
    }
  }

  @Override
  public void afterCommand(Call call) {
    Keyspace keyspace = call.keyspace();
    if (keyspace.hasChangedWidely()) {
      lines.markReplacedReady();
    }
    for (int i = 0; i < keyspace.openEntries(); i++) {
      Entry entry = keyspace.openEntry(i);
      if (entry.isChanged()) {
        lines.markReady(entry.database(), entry.key());
      }
    }
  }

  @Override
  public void expired(Database database, Slice key) {
    lines.markReady(database.number(), key);
  }

  /** Comes between commands. Serving one key may make further ones ready. */
  void serveReadyKeys() {
    while (lines.hasReady() && !engine.isBusy()) {
      serving = true;
      serve(lines.beginWalk());
      serving = false;
      leaving.forEach(this::unlink);
      leaving.clear();
    }
  }

  private void serve(KeyMap.Item<Lines.Line> key) {
    Database database = engine.keyspace().databases().get(key.space());
    long now = engine.keyspace().now();
    for (Waiter waiter : key.value().waiters) {
      // Even a retry that finds nothing notes when its consumer was seen, to the millisecond.
      if (waiter.triedAtMillis >= now && lines.isHopeless(waiter, key)) {
        continue;
      }
      Entry entry = database.open(key.name());
      boolean exists = entry.exists();
      boolean wanted = exists && entry.type() == waiter.wait.type();
      engine.keyspace().closeEntries();
      if (!exists && key.value().wakingOnLoss == 0) {
        return;
      }
      if ((wanted || waiter.wait.wakesOnLoss()) && waiters.containsKey(waiter.client)) {
        retry(waiter);
      }
    }
  }

  private void retry(Waiter waiter) {
    String refusal = engine.access().refusal(waiter.client, waiter.command, waiter.args);
    if (refusal != null) {
      waiter.command.countRejection();
      engine.stats().countError(refusal);
      unblock(waiter.client, reply -> reply.error(refusal));
      return;
    }
    blockedAgain = false;
    waiter.triedAtMillis = engine.keyspace().now();
    dispatcher.beginTurn(waiter.client);
    dispatcher.run(waiter.command, waiter.args, waiter.wait.retry());
    // However often it is tried, it is one call.
    waiter.command.calls--;
    engine.stats().commands--;
    if (waiter.client.answerIsUnwanted) {
      dispatcher.discardReplies();
    }
    dispatcher.endTurn();
    if (blockedAgain) {
      lines.noteFruitless(waiter);
    } else {
      unblock(waiter.client, _ -> {});
    }
  }
}
