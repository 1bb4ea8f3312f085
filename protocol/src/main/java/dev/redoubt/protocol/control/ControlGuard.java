package dev.redoubt.protocol.control;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Holds each call on the control port to its {@link ControlPolicy}: when it starts, before each
 * message in either direction, and now and then while it is silent. So a stream ends when its
 * credentials stop being good, whatever changed.
 */
public final class ControlGuard implements ServerInterceptor {
  private static final long RECHECK_MILLIS = 250;
  private static final Context.Key<Caller> CALLER = Context.key("caller");

  private final ControlPolicy policy;
  private final ScheduledExecutorService loop;

  ControlGuard(ControlPolicy policy, ScheduledExecutorService loop) {
    this.policy = policy;
    this.loop = loop;
  }

  /** Returns the IP address that the call being served comes from. */
  public static String callerHost() {
    var address = (InetSocketAddress) requireNonNull(caller().address());
    return NetUtil.toAddressString(address.getAddress());
  }

  /** Returns who makes the call being served. */
  public static Caller caller() {
    return requireNonNull(CALLER.get());
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Caller caller = Caller.of(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR), headers);
    var guarded = new GuardedCall<>(call, caller);
    if (!guarded.isAllowed()) {
      return new ServerCall.Listener<>() {};
    }
    var service =
        Contexts.interceptCall(Context.current().withValue(CALLER, caller), guarded, headers, next);
    Future<?> rechecks =
        loop.scheduleWithFixedDelay(
            guarded::isAllowed, RECHECK_MILLIS, RECHECK_MILLIS, MILLISECONDS);
    return new SimpleForwardingServerCallListener<>(service) {
      @Override
      public void onMessage(Q message) {
        if (guarded.isAllowed()) {
          service.onMessage(message);
        }
      }

      @Override
      public void onCancel() {
        rechecks.cancel(false);
        service.onCancel();
      }

      // A service that did not end the call itself must hear that it is over.
      @Override
      public void onComplete() {
        rechecks.cancel(false);
        if (guarded.refused) {
          service.onCancel();
        } else {
          service.onComplete();
        }
      }
    };
  }

  /** Once it is closed, it drops whatever the service still sends. */
  private final class GuardedCall<Q, R> extends SimpleForwardingServerCall<Q, R> {
    private final Caller caller;
    private volatile boolean refused;
    private boolean closed;

    GuardedCall(ServerCall<Q, R> call, Caller caller) {
      super(call);
      this.caller = caller;
    }

    synchronized boolean isAllowed() {
      Status verdict = closed ? Status.OK : policy.judge(caller);
      if (!verdict.isOk()) {
        refused = true;
        close(verdict, new Metadata());
      }
      return !closed;
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
      if (!closed) {
        super.sendHeaders(headers);
      }
    }

    @Override
    public synchronized void sendMessage(R message) {
      if (isAllowed()) {
        super.sendMessage(message);
      }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
      if (!closed) {
        closed = true;
        super.close(status, trailers);
      }
    }
  }
}
