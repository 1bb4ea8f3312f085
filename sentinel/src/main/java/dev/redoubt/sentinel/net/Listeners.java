package dev.redoubt.sentinel.net;

import dev.redoubt.protocol.control.Outlet;
import dev.redoubt.protocol.control.wire.Listener;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import io.grpc.stub.StreamObserver;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The control port's service: the streams on which other sentinels listen. For any thread. */
public final class Listeners extends SentinelControlGrpc.SentinelControlImplBase {
  private final Map<String, Outlet<PeerMessage>> bySentinelId = new ConcurrentHashMap<>();

  @Override
  public StreamObserver<Listener> listen(StreamObserver<PeerMessage> responses) {
    Outlet<PeerMessage> outlet = Outlet.of(responses);
    Runnable forget = () -> bySentinelId.values().remove(outlet);
    return Outlet.inlet(
        listener -> {
          forget.run();
          bySentinelId.put(listener.getSentinelId(), outlet);
        },
        forget);
  }

  void tell(String sentinelId, PeerMessage message) {
    Outlet<PeerMessage> outlet = bySentinelId.get(sentinelId);
    if (outlet != null) {
      outlet.send(message);
    }
  }
}
