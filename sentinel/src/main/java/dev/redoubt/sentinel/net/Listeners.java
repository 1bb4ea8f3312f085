package dev.redoubt.sentinel.net;

import dev.redoubt.protocol.control.ControlGuard;
import dev.redoubt.protocol.control.Outlet;
import dev.redoubt.protocol.control.wire.Listener;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import io.grpc.stub.StreamObserver;
import java.util.HashMap;
import java.util.Map;

/** The control port's service: the streams on which other sentinels listen. */
public final class Listeners extends SentinelControlGrpc.SentinelControlImplBase {
  /** A caller has proved itself for one group, and must hear nothing of another. */
  private record Addressee(String group, String sentinelId) {}

  private final Map<Addressee, Outlet<PeerMessage>> bySentinelId = new HashMap<>();

  @Override
  public StreamObserver<Listener> listen(StreamObserver<PeerMessage> responses) {
    Outlet<PeerMessage> outlet = Outlet.of(responses);
    String group = ControlGuard.caller().group();
    Runnable forget = () -> bySentinelId.values().remove(outlet);
    return Outlet.inlet(
        listener -> {
          forget.run();
          bySentinelId.put(new Addressee(group, listener.getSentinelId()), outlet);
        },
        forget);
  }

  void tell(String group, String sentinelId, PeerMessage message) {
    Outlet<PeerMessage> outlet = bySentinelId.get(new Addressee(group, sentinelId));
    if (outlet != null) {
      outlet.send(message);
    }
  }
}
