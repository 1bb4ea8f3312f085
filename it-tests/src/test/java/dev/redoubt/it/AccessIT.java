package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Patience.uninterrupted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.base.Splitter;
import dev.redoubt.it.support.Certified;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Intruders;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Shell;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.control.Caller;
import dev.redoubt.protocol.control.wire.NodeControlGrpc;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.protocol.tls.ClientTls;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolConfig.Protocol;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectedListenerFailureBehavior;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectorFailureBehavior;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * A group that speaks only mutual TLS, whose default users are off, with the users that the manual
 * recommends.
 */
class AccessIT {
  private static final Credentials ADMIN = new Credentials("admin", "hush-admin");
  private static final Credentials WRONG = new Credentials("admin", "hush-wrong");
  private static final Credentials POWERLESS = new Credentials("powerless", "hush-powerless");
  private static final Credentials APP = new Credentials("app", "hush-app");
  private static final Credentials REPLICA = new Credentials("replica", "hush-replica");
  private static final Credentials SENTINEL = new Credentials("sentinel", "hush-sentinel");

  private static final List<String> EVERYWHERE =
      List.of(
          "user default off",
          "user admin on >hush-admin ~* &* +@all",
          "user powerless on >hush-powerless ~* &*",
          "user app on >hush-app ~app:* +@all -@admin");

  private static final List<String> ON_NODES =
      List.of(
          "user replica on >hush-replica +psync +replconf +ping",
          "user sentinel on >hush-sentinel allchannels +multi +slaveof +ping +exec +subscribe"
              + " +config|rewrite +role +publish +info +client|setname +client|kill +script|kill",
          "masteruser replica",
          "masterauth hush-replica");

  private static final Set<String> OPEN_TO_ALL = Set.of("auth", "hello", "quit", "reset");

  @RegisterExtension static final Processes processes = new Processes();

  @TempDir static Path certificates;
  private static Certified authority;
  private static Certified member;
  private static Group group;

  @BeforeAll
  static void start() throws IOException {
    authority = Certified.authority(certificates, "authority");
    member = authority.issue("member");
    group =
        processes
            .layout()
            .replicas(1)
            .sentinels(2)
            .on(member.host())
            .signingInAs(ADMIN)
            .environment(Map.of("NODE_PASSWORD", SENTINEL.password()))
            .nodeOptions(
                Stream.concat(EVERYWHERE.stream(), ON_NODES.stream())
                    .map(line -> "--" + line)
                    .toArray(String[]::new))
            .sentinelLines(EVERYWHERE.toArray(String[]::new))
            .sentinelLines(
                "user sentinel on >hush-sentinel +info +sentinel|is-master-down-by-addr",
                "sentinel sentinel-user sentinel",
                "sentinel sentinel-pass hush-sentinel",
                "sentinel auth-user " + Group.NAME + " sentinel",
                "sentinel auth-pass-env " + Group.NAME + " NODE_PASSWORD")
            .start();
  }

  @Test
  void everyCommandOnEveryClientPortNeedsRights() {
    for (Server server : group.all()) {
      List<String[]> requests = requests(server.call("COMMAND")).toList();
      assertThat(requests).hasSizeGreaterThan(40);
      for (var row :
          Map.of(Credentials.NONE, "NOAUTH", WRONG, "NOAUTH", POWERLESS, "NOPERM").entrySet()) {
        uninterrupted(() -> assertRefused(server, row.getKey(), requests, row.getValue()));
      }
    }
  }

  @Test
  void anApplicationCanNeitherSteerNorReplicate() {
    for (Server server : List.of(group.primary(), group.sentinels().getFirst())) {
      List<String> forAdmins = server.call("ACL", "CAT", "admin").texts();
      List<String[]> requests =
          requests(server.call("COMMAND"))
              .filter(
                  words ->
                      forAdmins.contains(words[0])
                          || (words.length > 1 && forAdmins.contains(words[0] + "|" + words[1])))
              .filter(words -> !Arrays.asList(words).contains("help"))
              .toList();
      assertThat(requests)
          .extracting(words -> words[0])
          .contains("shutdown", "acl")
          .containsAnyOf("psync", "sentinel");
      uninterrupted(() -> assertRefused(server, APP, requests, "^NOPERM"));
    }
  }

  @Test
  void everyMethodOnEveryControlPortNeedsRights() throws IOException {
    ClientTls tls = member.client();
    for (Server server : group.all()) {
      int port = controlPort(server);
      boolean isNode = group.nodes().contains(server);
      Map<Credentials, Status.Code> table =
          Map.of(
              Credentials.NONE,
              Status.Code.UNAUTHENTICATED,
              WRONG,
              Status.Code.UNAUTHENTICATED,
              new Credentials("", ADMIN.password()),
              Status.Code.UNAUTHENTICATED,
              POWERLESS,
              Status.Code.PERMISSION_DENIED,
              APP,
              Status.Code.PERMISSION_DENIED,
              REPLICA,
              isNode ? Status.Code.PERMISSION_DENIED : Status.Code.UNAUTHENTICATED);
      for (MethodDescriptor<?, ?> method : methodsOf(server)) {
        table.forEach(
            (credentials, refusal) ->
                assertThat(outcome(port, tls, method, credentials))
                    .as("%s as %s", method.getFullMethodName(), credentials)
                    .isEqualTo(refusal));
        assertThat(outcome(port, tls, method, SENTINEL))
            .isNotIn(table.values())
            .isNotEqualTo(Status.Code.UNAVAILABLE);
      }
    }
  }

  @Test
  void everyPortNeedsAGoodCertificateWhateverThePassword() throws IOException {
    var intruders = new HashMap<String, ClientTls>();
    intruders.put("plaintext", null);
    intruders.put("no certificate", Intruders.withoutCertificate(authority));
    intruders.put("a forged one", Intruders.ofAnotherAuthority(authority));
    intruders.put("an expired one", Intruders.expired(authority));

    for (Server server : group.all()) {
      int port = controlPort(server);
      intruders.forEach(
          (what, tls) -> {
            assertThatIOException().as(what).isThrownBy(() -> signIn(server, tls));
            assertThat(methodsOf(server))
                .extracting(method -> outcome(port, tls, method, SENTINEL))
                .as(what)
                .containsOnly(Status.Code.UNAVAILABLE);
          });
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void thereAreNoOtherPorts() {
    for (Server server : group.all()) {
      // The kernel skips or repeats rows while its table changes.
      eventually("both ports are listed")
          .untilAsserted(
              () -> assertThat(portsOf(server)).contains(server.port(), controlPort(server)));
      assertThat(portsOf(server)).isSubsetOf(server.port(), controlPort(server));
    }
  }

  @Test
  void theGroupFailsOverAndLogsNoPassword() {
    Server old = group.primary();
    old.insist("SET", "app:key", "kept");

    old.kill();
    eventually("another node leads")
        .until(
            () -> group.primary() != old && group.primary().call("INCR", "app:count").number() > 0);
    old.restart();
    group.awaitWhole();

    eventually("the old primary follows")
        .until(() -> old.call("EXISTS", "app:key", "app:count").number() == 2);
    assertThat(group.all()).extracting(Server::output).noneMatch(log -> log.contains("hush"));
  }

  private static void assertRefused(
      Server server, Credentials user, List<String[]> requests, String pattern) throws IOException {
    try (RespClient client = server.connect()) {
      client.call(user.authCommand());
      for (String[] request : requests) {
        assertThat(client.call(request).text())
            .as("%s as %s", List.of(request), user)
            .containsPattern(pattern);
      }
    }
  }

  private static int controlPort(Server server) {
    return Integer.parseInt(server.info("tls_control_port"));
  }

  private static void signIn(Server server, ClientTls tls) throws IOException {
    try (RespClient client = RespClient.connect(server.endpoint(), Patience.TIMEOUT, tls)) {
      client.call(ADMIN.authCommand());
    }
  }

  private static Collection<MethodDescriptor<?, ?>> methodsOf(Server server) {
    return group.nodes().contains(server)
        ? NodeControlGrpc.getServiceDescriptor().getMethods()
        : SentinelControlGrpc.getServiceDescriptor().getMethods();
  }

  /** The TCP ports that a process listens on, as the kernel lists them. */
  private static List<Integer> portsOf(Server server) {
    String descriptors = Shell.run("ls -l /proc/" + server.pid() + "/fd 2>&1 || true");
    return Shell.run("cat /proc/net/tcp*")
        .lines()
        .map(line -> Splitter.on(' ').omitEmptyStrings().splitToList(line))
        .filter(row -> row.get(3).equals("0A") && descriptors.contains("[" + row.get(9) + "]"))
        .map(row -> Integer.parseInt(row.get(1).replaceAll(".*:", ""), 16))
        .toList();
  }

  /** For each command that {@code COMMAND} lists, a request with the right number of words. */
  private static Stream<String[]> requests(RespValue commands) {
    return commands.elements().stream()
        .map(RespValue::elements)
        .filter(info -> !OPEN_TO_ALL.contains(info.getFirst().text()))
        .flatMap(
            info -> {
              if (!info.get(9).elements().isEmpty()) {
                return requests(info.get(9));
              }
              Stream<String> name = Splitter.on('|').splitToStream(info.getFirst().text());
              return Stream.<String[]>of(
                  Stream.concat(name, Stream.generate(() -> "1"))
                      .limit(Math.abs(info.get(1).number()))
                      .toArray(String[]::new));
            });
  }

  /** Sends what is no message, so that a call which is let in ends too, for another reason. */
  private static Status.Code outcome(
      int port, ClientTls tls, MethodDescriptor<?, ?> method, Credentials credentials) {
    var builder = NettyChannelBuilder.forAddress(Server.HOST, port);
    ManagedChannel channel =
        (tls == null ? builder.usePlaintext() : builder.sslContext(forGrpc(tls))).build();
    try {
      var bytes = new Bytes();
      var call = channel.newCall(method.toBuilder(bytes, bytes).build(), CallOptions.DEFAULT);
      var end = new CompletableFuture<Status.Code>();
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onClose(Status status, Metadata trailers) {
              end.complete(status.getCode());
            }
          },
          Caller.headers(credentials, Group.NAME));
      call.request(Integer.MAX_VALUE);
      call.sendMessage(new ByteArrayInputStream(new byte[] {-1}));
      call.halfClose();
      return end.orTimeout(Patience.TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    } finally {
      channel.shutdownNow();
    }
  }

  private static SslContext forGrpc(ClientTls tls) {
    var http2 =
        new ApplicationProtocolConfig(
            Protocol.ALPN,
            SelectorFailureBehavior.NO_ADVERTISE,
            SelectedListenerFailureBehavior.ACCEPT,
            "h2");
    return new JdkSslContext(
        tls.context(),
        true,
        null,
        IdentityCipherSuiteFilter.INSTANCE,
        http2,
        ClientAuth.NONE,
        null,
        false);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<InputStream> {
    @Override
    public InputStream stream(InputStream message) {
      return message;
    }

    @Override
    public InputStream parse(InputStream message) {
      return message;
    }
  }
}
