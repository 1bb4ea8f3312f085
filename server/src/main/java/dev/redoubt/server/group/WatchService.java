package dev.redoubt.server.group;

import dev.redoubt.protocol.control.ControlGuard;
import dev.redoubt.protocol.control.Outlet;
import dev.redoubt.protocol.control.wire.NodeControlGrpc;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.replication.group.Membership;
import io.grpc.stub.StreamObserver;
import java.io.UncheckedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The control port's service: orders in, statuses out. It runs on the port's thread. */
final class WatchService extends NodeControlGrpc.NodeControlImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(WatchService.class);

  private final Membership membership;
  private final Watchers watchers;
  private boolean complained;

  WatchService(Membership membership, Watchers watchers) {
    this.membership = membership;
    this.watchers = watchers;
  }

  @Override
  public StreamObserver<Order> watch(StreamObserver<NodeStatus> responses) {
    Outlet<NodeStatus> outlet = Outlet.of(responses);
    String callerHost = ControlGuard.callerHost();
    watchers.add(outlet);
    return Outlet.inlet(order -> obey(locate(order, callerHost)), () -> watchers.remove(outlet));
  }

  private void obey(Order order) {
    try {
      membership.obey(order);
    } catch (UncheckedIOException e) {
      if (!complained) {
        complained = true;
        LOG.error("This node cannot join a group: {}", e.getMessage());
      }
    }
  }

  private static Order locate(Order order, String callerHost) {
    if (!order.getSender().getAddress().getHost().isEmpty()) {
      return order;
    }
    Order.Builder located = order.toBuilder();
    located.getSenderBuilder().getAddressBuilder().setHost(callerHost);
    return located.build();
  }
}
