package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.session.Handshake;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What commands know of the client that sent them. */
final class Session implements Handshake.Party {
  final long id;
  final Reply reply = new Reply();
  final Subscriptions subscriptions = new Subscriptions(reply);
  boolean authenticated;
  boolean closing;
  String name = "";

  private @Nullable Long heldSinceNanos;

  Session(long id, boolean authenticated) {
    this.id = id;
    this.authenticated = authenticated;
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public boolean isAuthenticated() {
    return authenticated;
  }

  @Override
  public void setAuthenticated(boolean authenticated) {
    this.authenticated = authenticated;
  }

  @Override
  public void setName(String name) {
    this.name = name;
  }

  /** Returns whether the current request may wait on, having waited for less than the limit. */
  boolean hold(Duration limit) {
    long now = System.nanoTime();
    if (heldSinceNanos == null) {
      heldSinceNanos = now;
    }
    if (now - heldSinceNanos >= limit.toNanos()) {
      heldSinceNanos = null;
    }
    return isHeld();
  }

  boolean isHeld() {
    return heldSinceNanos != null;
  }
}
