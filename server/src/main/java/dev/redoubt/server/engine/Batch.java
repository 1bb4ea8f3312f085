package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.ProtocolException;
import dev.redoubt.protocol.resp.RequestReader;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Prefetcher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one loop has gathered from its clients.
 *
 * <pre>
 * add: parse, find commands -> run: take the engine -> load keys' memory -> execute -> deliver
 *      (without the engine)                            (a window of requests at a time)
 * </pre>
 *
 * <p>Gathering pays twice: the engine is taken once, and the cache misses of a whole window
 * overlap, even if each client sent a single request. A batch belongs to one thread, which must not
 * give a client more bytes between {@link #add} and {@link #run}.
 */
public final class Batch {
  private static final int MAX_REQUESTS = 128;

  /** Enough requests to keep the memory system busy, and few enough to stay in the first cache. */
  private static final int WINDOW = 32;

  private static final class Request {
    final Args args = new Args();
    @Nullable Command command;
  }

  /** One client's requests, which lie side by side and end at {@code end}. */
  @SuppressWarnings("NullAway.Init")
  private static final class Turn {
    Client client;
    int end;
    @Nullable String protocolError;
  }

  private final Engine engine;
  private final Dispatcher dispatcher;
  private final Prefetcher prefetcher;
  private final Request[] requests = new Request[MAX_REQUESTS];
  private final Turn[] turns = new Turn[MAX_REQUESTS];
  private int requestCount;
  private int turnCount;
  private int currentTurn;
  private int loadedUpTo;
  private long parsedBytes;

  /** It ends the batch, since the heap has no room for many like it. */
  private @Nullable Args wideRequest;

  /** Set once the current turn has stepped aside: frees the memory that its requests lie in. */
  private @Nullable Runnable releaseOldInput;

  /** {@code serveOthers} serves this thread's clients once, with another batch and no waiting. */
  public Batch(Engine engine, Runnable serveOthers) {
    this.engine = engine;
    prefetcher = engine.keyspace().prefetcher();
    dispatcher =
        new Dispatcher(
            engine,
            () -> {
              stepAside();
              serveOthers.run();
            });
    Arrays.setAll(requests, _ -> new Request());
    Arrays.setAll(turns, _ -> new Turn());
  }

  /** Takes in all of a client's whole requests, running the batch whenever it is full. */
  public void add(Client client) {
    while (client.state == Client.State.READY && !parseTurn(client)) {
      run();
    }
    if (turnCount == turns.length) {
      run();
    }
  }

  /** Says whether the client has no more requests. */
  private boolean parseTurn(Client client) {
    RequestReader reader = client.requests();
    boolean trusted = !client.identity().mustSignIn();
    reader.limit(engine.maxStringBytes(client), trusted);
    // What follows an AUTH must not be held to the limits from before it.
    int limit = trusted ? MAX_REQUESTS : Math.min(MAX_REQUESTS, requestCount + 1);
    long unread = reader.unreadBytes();
    Turn turn = turns[turnCount++];
    turn.client = client;
    turn.protocolError = null;
    try {
      while (requestCount < limit && reader.next(requests[requestCount].args)) {
        Request request = requests[requestCount];
        if (request.args.count() > 0) {
          request.command = engine.commands().find(client, request.args);
          requestCount++;
          if (request.args.isWide()) {
            wideRequest = request.args;
            limit = requestCount;
          }
        }
      }
    } catch (ProtocolException e) {
      turn.protocolError = e.getMessage();
      requests[requestCount].args.clear();
    }
    turn.end = requestCount;
    parsedBytes += unread - reader.unreadBytes();
    return requestCount < limit;
  }

  /** Runs what was added. The replies are with their connections, or held, when it returns. */
  public void run() {
    if (turnCount == 0) {
      return;
    }
    engine.take(true);
    try {
      engine.stats().inputBytes += parsedBytes;
      loadedUpTo = 0;
      for (currentTurn = 0; currentTurn < turnCount; currentTurn++) {
        runTurn(currentTurn);
      }
    } finally {
      engine.letGo();
      for (int turn = 0; turn < turnCount; turn++) {
        turns[turn].client.requests().compact();
      }
      turnCount = 0;
      requestCount = 0;
      parsedBytes = 0;
      if (wideRequest != null) {
        wideRequest.clear();
        wideRequest = null;
      }
    }
  }

  /** Frees the batch's native memory. */
  public void release() {
    dispatcher.release();
  }

  private void runTurn(int number) {
    Turn turn = turns[number];
    Client client = turn.client;
    client.unreadBytes = client.requests().unreadBytes();
    dispatcher.beginTurn(client);
    for (int i = number == 0 ? 0 : turns[number - 1].end; i < turn.end; i++) {
      if (i >= loadedUpTo) {
        loadWindow(number, i);
      }
      Request request = requests[i];
      if (client.state != Client.State.READY
          || !dispatcher.dispatch(request.args, request.command)) {
        if (client.isSuspended()) {
          client.requests().rewindTo(request.args);
        }
        break;
      }
      if (client.state == Client.State.OCCUPIED) {
        client.state = Client.State.READY;
        client.connection().wake();
      }
    }
    if (turn.protocolError != null && client.state == Client.State.READY) {
      dispatcher.reject(turn.protocolError);
    }
    dispatcher.endTurn();
    if (releaseOldInput != null) {
      releaseOldInput.run();
      releaseOldInput = null;
    }
  }

  /**
   * Makes it safe for this thread to read and serve its clients in the middle of a command: the
   * later turns are given back, and the current client's input goes on in a new buffer.
   */
  private void stepAside() {
    Client client = turns[currentTurn].client;
    engine.runEvenIfBusy(
        () -> {
          if (client.state == Client.State.READY) {
            client.state = Client.State.OCCUPIED;
          }
        });
    if (releaseOldInput == null) {
      releaseOldInput = client.requests().relocate();
    }
    for (; turnCount > currentTurn + 1; turnCount--) {
      Turn later = turns[turnCount - 1];
      requestCount = turns[turnCount - 2].end;
      if (later.end > requestCount) {
        later.client.requests().rewindTo(requests[requestCount].args);
      }
      later.client.connection().wake();
    }
  }

  private void loadWindow(int firstTurn, int first) {
    int end = Math.min(requestCount, first + WINDOW);
    int next = first;
    for (int turn = firstTurn; next < end && !prefetcher.hasEnough(); next++) {
      while (next >= turns[turn].end) {
        turn++;
      }
      Request request = requests[next];
      if (request.command != null && request.command.takes(request.args.count())) {
        announce(turns[turn].client.database(), request.command, request.args);
      }
    }
    prefetcher.load();
    engine.timing().noteGap();
    loadedUpTo = next;
  }

  private void announce(Database database, Command command, Args args) {
    for (KeySpec keys : command.keys) {
      int end = keys.end(args);
      for (int i = keys.start(args, 0); i < end && !prefetcher.isFull(); i += keys.step()) {
        prefetcher.key(database, args.get(i));
      }
    }
    int count = args.count();
    for (int i = command.firstMember; i < count && !prefetcher.isFull(); i += command.memberStep) {
      prefetcher.member(args.get(i));
    }
  }
}
