package dev.redoubt.server.tracking;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Clients;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client that has tracking on. Prefixes are Latin-1 here, a character to a byte. */
final class Tracker implements Client.Attachment {
  private static final Slice CHANNEL = Slice.constant("__redis__:invalidate");
  private static final Slice INVALIDATE = Slice.constant("invalidate");
  private static final Slice MESSAGE = Slice.constant("message");

  /** About what a message takes besides its keys. */
  private static final int FRAME_BYTES = 48;

  final Client client;
  final NavigableSet<String> prefixes = new TreeSet<>();
  Mode mode = Mode.DEFAULT;

  /** Whether it is spared news of its own writes. */
  boolean noLoop;

  /** Set by {@code CLIENT CACHING}, for the next command or transaction. */
  boolean makesException;

  boolean hasBrokenRedirect;

  private final Clients clients;
  private final Consumer<Tracker> onDetached;

  Tracker(Client client, Clients clients, Consumer<Tracker> onDetached) {
    this.client = client;
    this.clients = clients;
    this.onDetached = onDetached;
  }

  /** {@code redirect} is the id of the client to tell in its place, or 0. */
  void configure(Mode mode, boolean noLoop, long redirect) {
    this.mode = mode;
    this.noLoop = noLoop;
    hasBrokenRedirect = false;
    client.listening().redirect = redirect;
    showFlags();
  }

  boolean cachesWhatItReads() {
    return switch (mode) {
      case DEFAULT -> true;
      case OPTIN -> makesException;
      case OPTOUT -> !makesException;
      case BCAST -> false;
    };
  }

  /** {@code writer} may be null, as for a key that expired. */
  boolean wantsChangeBy(@Nullable Client writer) {
    return !(noLoop && client.equals(writer));
  }

  /** A broadcast must not tell the names of keys that the client may not read. */
  boolean mayRead(Slice key) {
    return client.user().rights().mayRead(key);
  }

  void invalidate(Slice key) {
    Reply message = beginMessage(key.length());
    if (message != null) {
      message.array(1);
      message.bulk(key);
    }
  }

  /** {@code keys} holds their array, encoded. */
  void invalidate(NativeBuffer keys) {
    Reply message = beginMessage(keys.size());
    if (message != null) {
      message.buffer().append(keys.address(), keys.size());
    }
  }

  void invalidateEverything() {
    Reply message = beginMessage(0);
    if (message != null) {
      message.nil();
    }
  }

  /** Writes all but the keys. Null if the message has no way to go. */
  private @Nullable Reply beginMessage(long keyBytes) {
    long redirect = client.listening().redirect;
    Client target = redirect == 0 ? client : clients.withId(redirect);
    if (target == null) {
      reportBrokenRedirect(redirect);
      return null;
    }
    boolean hasWay = target.isResp3() || (redirect != 0 && target.listening().isSubscribed());
    if (!hasWay || !target.takesPosts(FRAME_BYTES + keyBytes)) {
      return null;
    }
    Reply message = target.post();
    if (target.isResp3()) {
      message.push(2);
      message.bulk(INVALIDATE);
    } else {
      message.push(3);
      message.bulk(MESSAGE);
      message.bulk(CHANNEL);
    }
    return message;
  }

  private void reportBrokenRedirect(long redirect) {
    hasBrokenRedirect = true;
    showFlags();
    if (client.isResp3() && client.takesPosts(FRAME_BYTES)) {
      Reply message = client.post();
      message.push(2);
      message.bulk("tracking-redir-broken");
      message.integer(redirect);
    }
  }

  private void showFlags() {
    client.listening().trackingFlags =
        "t" + (hasBrokenRedirect ? "R" : "") + (mode == Mode.BCAST ? "B" : "");
  }

  @Override
  public void detached() {
    client.listening().trackingFlags = "";
    client.listening().redirect = -1;
    onDetached.accept(this);
  }
}
