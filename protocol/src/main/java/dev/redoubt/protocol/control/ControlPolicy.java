package dev.redoubt.protocol.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.KeylessOperation;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.tls.ServerTls;
import io.grpc.Status;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a control port. It holds for every method alike, and asks for the commands with which
 * Redis's sentinels do the same job, so that the users made for them work unchanged.
 */
public final class ControlPolicy {
  private static final Operation INFO = KeylessOperation.of("info", "slow", "dangerous");
  private static final Operation SLAVEOF = admin("slaveof");
  private static final Operation REPLICAOF = admin("replicaof");
  private static final Operation VOTE = admin("sentinel|is-master-down-by-addr");

  private final Gate gate;
  private final Function<Rights, @Nullable Operation> lacking;
  private final UnaryOperator<String> sharedPassword;

  private ControlPolicy(
      Gate gate,
      Function<Rights, @Nullable Operation> lacking,
      UnaryOperator<String> sharedPassword) {
    this.gate = gate;
    this.lacking = lacking;
    this.sharedPassword = sharedPassword;
  }

  /** A node's port shows its state and changes its role. */
  public static ControlPolicy forNode(Gate gate) {
    return new ControlPolicy(gate, ControlPolicy::lackingForNode, _ -> "");
  }

  /**
   * A sentinel's port carries votes. While its default user has no password, callers need what
   * {@code sharedPassword} gives for their group, unless that is empty too. Any thread may call it.
   */
  public static ControlPolicy forSentinel(Gate gate, UnaryOperator<String> sharedPassword) {
    return new ControlPolicy(gate, rights -> rights.mayRun(VOTE) ? null : VOTE, sharedPassword);
  }

  ServerTls tls() {
    return gate.tls();
  }

  /** Whether a call ended because a policy turned its caller away. */
  static boolean isRefusal(Status status) {
    return status.getCode() == Status.Code.UNAUTHENTICATED
        || status.getCode() == Status.Code.PERMISSION_DENIED;
  }

  /**
   * Signs a caller in. The result says whether it may go on as things stand then: a later change of
   * password does not matter, and a deleted user has no rights. Refusals are logged.
   */
  Supplier<Status> admit(Caller caller) {
    User user = identify(caller);
    if (user == null) {
      return () -> unauthenticated(caller);
    }
    String shared = user.rights().isOpen() ? sharedPassword.apply(caller.group()) : "";
    if (!shared.isEmpty()) {
      byte[] expected = Rights.hash(shared.getBytes(UTF_8)).asBytes();
      if (!MessageDigest.isEqual(expected, caller.passwordHash().asBytes())) {
        return () -> unauthenticated(caller);
      }
    } else if (!gate.trusts(caller.address(), user)) {
      return () -> Status.PERMISSION_DENIED.withDescription(Gate.DENIED);
    }
    return () -> checkRights(user, caller);
  }

  /** As on the client port, credentials count for more than a certificate. */
  private @Nullable User identify(Caller caller) {
    SSLSession tls = caller.tls();
    User certified =
        tls != null && caller.credentials().isEmpty()
            ? gate.identify(tls, () -> describe(caller))
            : null;
    return certified != null ? certified : gate.identify(caller.userName(), caller.passwordHash());
  }

  private Status checkRights(User user, Caller caller) {
    Operation missing = lacking.apply(user.rights());
    if (missing == null) {
      return Status.OK;
    }
    var denial = new Denial(Denial.Reason.COMMAND, missing.name());
    log(denial, user.name(), caller);
    return Status.PERMISSION_DENIED.withDescription("NOPERM " + denial.message(user));
  }

  private Status unauthenticated(Caller caller) {
    if (caller.credentials().isEmpty()) {
      return Status.UNAUTHENTICATED.withDescription(Gate.NO_AUTH);
    }
    log(new Denial(Denial.Reason.AUTH, "AUTH"), caller.userName(), caller);
    return Status.UNAUTHENTICATED.withDescription(Gate.WRONG_PASSWORD);
  }

  private void log(Denial denial, String user, Caller caller) {
    gate.denials().add(denial, DenialLog.Context.TOPLEVEL, user, describe(caller));
  }

  private static String describe(Caller caller) {
    String address =
        caller.address() instanceof InetSocketAddress inet
            ? NetUtil.toSocketAddressString(inet)
            : "?";
    return "addr=" + address + " port=control";
  }

  private static @Nullable Operation lackingForNode(Rights rights) {
    if (!rights.mayRun(INFO)) {
      return INFO;
    }
    return rights.mayRun(SLAVEOF) || rights.mayRun(REPLICAOF) ? null : SLAVEOF;
  }

  private static Operation admin(String name) {
    return KeylessOperation.of(name, "admin", "slow", "dangerous");
  }
}
