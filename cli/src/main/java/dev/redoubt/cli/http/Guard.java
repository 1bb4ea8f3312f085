package dev.redoubt.cli.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.io.BaseEncoding;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.KeylessOperation;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.net.Addresses;
import io.micronaut.http.HttpHeaders;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.exceptions.HttpStatusException;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * Holds a request to the rules of the client port. A page needs the rights of the commands that
 * tell as much as it does, and HTTP Basic credentials stand for {@code AUTH}.
 */
final class Guard {
  static final ImmutableList<Operation> INFO =
      ImmutableList.of(KeylessOperation.of("info", "slow", "dangerous"));
  static final ImmutableList<Operation> GROUPS = with(INFO, "masters", "replicas", "sentinels");
  static final ImmutableList<Operation> DASHBOARD = with(GROUPS, "events", "failovers");

  private static final String BASIC = "basic ";

  private final Gate gate;

  Guard(Gate gate) {
    this.gate = gate;
  }

  /** Throws an {@link HttpStatusException} unless the sender could run all these commands. */
  void check(HttpRequest<?> request, List<Operation> commands) {
    InetSocketAddress peer = request.getRemoteAddress();
    User user = signIn(request);
    if (!gate.admits(peer) || !gate.trusts(peer, user)) {
      throw new HttpStatusException(HttpStatus.FORBIDDEN, Gate.DENIED);
    }
    if (user.rights().isOpen() && Addresses.isLocal(peer) && !isOwnName(request)) {
      throw new HttpStatusException(
          HttpStatus.FORBIDDEN,
          "Without a password, this machine must ask for localhost or an IP address.");
    }
    for (Operation command : commands) {
      if (!user.rights().mayRun(command)) {
        var denial = new Denial(Denial.Reason.COMMAND, command.name());
        log(denial, user.name(), request);
        // A browser asks for credentials only after a 401.
        throw new HttpStatusException(
            hasCredentials(request) ? HttpStatus.FORBIDDEN : HttpStatus.UNAUTHORIZED,
            "NOPERM " + denial.message(user));
      }
    }
  }

  boolean allows(HttpRequest<?> request, List<Operation> commands) {
    try {
      check(request, commands);
      return true;
    } catch (HttpStatusException e) {
      return false;
    }
  }

  private User signIn(HttpRequest<?> request) {
    if (!hasCredentials(request)) {
      if (gate.requiresPassword()) {
        throw new HttpStatusException(HttpStatus.UNAUTHORIZED, Gate.NO_AUTH);
      }
      return gate.users().defaultUser();
    }
    String pair = decode(request.getHeaders().getAuthorization().orElseThrow());
    int colon = pair.indexOf(':');
    if (colon < 0) {
      throw new HttpStatusException(HttpStatus.UNAUTHORIZED, "Only Basic credentials are taken.");
    }
    String name = colon == 0 ? gate.users().defaultUser().name() : pair.substring(0, colon);
    User user = gate.identify(name, Rights.hash(pair.substring(colon + 1).getBytes(ISO_8859_1)));
    if (user == null) {
      log(new Denial(Denial.Reason.AUTH, "AUTH"), name, request);
      throw new HttpStatusException(HttpStatus.UNAUTHORIZED, Gate.WRONG_PASSWORD);
    }
    return user;
  }

  private static boolean hasCredentials(HttpRequest<?> request) {
    return request.getHeaders().contains(HttpHeaders.AUTHORIZATION);
  }

  /** Gives {@code user:password} with a character for each byte, or else the empty string. */
  private static String decode(String authorization) {
    if (!Ascii.toLowerCase(authorization).startsWith(BASIC)) {
      return "";
    }
    String encoded = authorization.substring(BASIC.length()).strip();
    BaseEncoding base64 = BaseEncoding.base64();
    return base64.canDecode(encoded) ? new String(base64.decode(encoded), ISO_8859_1) : "";
  }

  /** A web page can point its own name at loopback, and have its reader's browser read from it. */
  private static boolean isOwnName(HttpRequest<?> request) {
    try {
      String header = request.getHeaders().findFirst(HttpHeaders.HOST).orElse("localhost");
      String host = HostAndPort.fromString(header).getHost();
      return Ascii.equalsIgnoreCase(host, "localhost") || InetAddresses.isInetAddress(host);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private void log(Denial denial, String user, HttpRequest<?> request) {
    String client = "addr=" + NetUtil.toSocketAddressString(request.getRemoteAddress());
    gate.denials().add(denial, DenialLog.Context.TOPLEVEL, user, client + " port=http");
  }

  private static ImmutableList<Operation> with(List<Operation> others, String... subcommands) {
    var commands = ImmutableList.<Operation>builder().addAll(others);
    for (String name : subcommands) {
      commands.add(KeylessOperation.of("sentinel|" + name, "admin", "slow", "dangerous"));
    }
    return commands.build();
  }
}
