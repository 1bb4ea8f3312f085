package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelState;
import java.util.Set;

/** The sentinel around a {@link GroupMonitor}. It never calls back, and may lose any message. */
public interface MonitorHost {
  /** Reads a monotonic clock. */
  long nowNanos();

  /** Keeps a stream open to each of these nodes and sentinels, and to no others. */
  void keepInTouch(Set<Endpoint> nodes, Set<Endpoint> sentinels);

  void order(Endpoint node, Order order);

  void tell(String sentinelId, PeerMessage message);

  /** Nothing that is sent after this call leaves before the state is on disk. */
  void persist(SentinelState state);

  /** Returns an address as clients are given it. */
  default Endpoint shown(Endpoint address) {
    return address;
  }

  /** Logs an event and sends it to subscribers. */
  void publish(String event, String payload);
}
