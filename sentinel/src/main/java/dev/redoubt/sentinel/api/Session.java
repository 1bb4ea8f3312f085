package dev.redoubt.sentinel.api;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.session.Handshake;
import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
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
  String libraryName = "";
  String libraryVersion = "";

  private final Channel channel;
  private final long connectedNanos = System.nanoTime();
  private long activeNanos = connectedNanos;
  private String lastCommand = "NULL";
  private @Nullable Long heldSinceNanos;

  Session(long id, Channel channel, boolean authenticated) {
    this.id = id;
    this.channel = channel;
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

  void noteCommand(String command) {
    lastCommand = command;
    activeNanos = System.nanoTime();
  }

  String address() {
    return NetUtil.toSocketAddressString((InetSocketAddress) channel.remoteAddress());
  }

  String localAddress() {
    return NetUtil.toSocketAddressString((InetSocketAddress) channel.localAddress());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
  void disconnect() {
    channel.close();
  }

  /** Returns this client's line of {@code CLIENT LIST}. */
  String describe() {
    long now = System.nanoTime();
    return String.join(
        " ",
        "id=" + id,
        "addr=" + address(),
        "laddr=" + localAddress(),
        "name=" + name,
        "age=" + NANOSECONDS.toSeconds(now - connectedNanos),
        "idle=" + NANOSECONDS.toSeconds(now - activeNanos),
        "flags=" + (subscriptions.count() > 0 ? "P" : "N"),
        "db=0",
        subscriptions.describe(),
        "multi=-1",
        "cmd=" + lastCommand,
        "resp=" + (reply.isResp3() ? 3 : 2),
        "lib-name=" + libraryName,
        "lib-ver=" + libraryVersion + "\n");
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
