package dev.redoubt.protocol.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.auth.Gate;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Objects;

/** Holds each call on the control port to {@code requirepass} and {@code protected-mode}. */
public final class ControlGuard implements ServerInterceptor {
  private static final Metadata.Key<byte[]> PASSWORD =
      Metadata.Key.of("password-bin", Metadata.BINARY_BYTE_MARSHALLER);
  private static final Context.Key<SocketAddress> CALLER = Context.key("caller");

  private final Gate gate;

  ControlGuard(Gate gate) {
    this.gate = gate;
  }

  /** Returns the headers that present a password. An empty one is not presented. */
  public static Metadata presenting(String password) {
    var headers = new Metadata();
    if (!password.isEmpty()) {
      headers.put(PASSWORD, password.getBytes(UTF_8));
    }
    return headers;
  }

  /** Returns the IP address that the call being served comes from. */
  public static String callerHost() {
    var caller = (InetSocketAddress) Objects.requireNonNull(CALLER.get());
    return NetUtil.toAddressString(caller.getAddress());
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    SocketAddress caller = call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
    byte[] password = headers.get(PASSWORD);
    if (!gate.admits(caller)) {
      return refuse(call, Status.PERMISSION_DENIED.withDescription(Gate.DENIED));
    }
    if (password == null && gate.requiresPassword()) {
      return refuse(call, Status.UNAUTHENTICATED.withDescription(Gate.NO_AUTH));
    }
    if (password != null && !gate.accepts(password)) {
      return refuse(call, Status.UNAUTHENTICATED.withDescription(Gate.WRONG_PASSWORD));
    }
    return Contexts.interceptCall(Context.current().withValue(CALLER, caller), call, headers, next);
  }

  private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, Status status) {
    call.close(status, new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
