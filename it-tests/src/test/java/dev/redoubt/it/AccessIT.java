package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.control.Caller;
import dev.redoubt.protocol.control.wire.NodeControlGrpc;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A group whose default users are off, with the users that the manual recommends. */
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

  private static Group group;

  @BeforeAll
  static void start() {
    group =
        processes
            .layout()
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
  void everyCommandOnEveryClientPortNeedsRights() throws IOException {
    for (Server server : group.all()) {
      List<String[]> requests = requests(server.call("COMMAND")).toList();
      assertThat(requests).hasSizeGreaterThan(40);
      for (var row :
          Map.of(Credentials.NONE, "NOAUTH", WRONG, "NOAUTH", POWERLESS, "NOPERM").entrySet()) {
        try (RespClient client = server.connect()) {
          client.call(row.getKey().authCommand());
          for (String[] request : requests) {
            assertThat(client.call(request).text())
                .as("%s as %s", List.of(request), row.getKey())
                .contains(row.getValue());
          }
        }
      }
    }
  }

  @Test
  void anApplicationCanNeitherSteerNorReplicate() throws IOException {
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
      try (RespClient client = server.connect()) {
        client.call(APP.authCommand());
        for (String[] request : requests) {
          assertThat(client.call(request).text()).as("%s", List.of(request)).startsWith("NOPERM");
        }
      }
    }
  }

  @Test
  void everyMethodOnEveryControlPortNeedsRights() {
    for (Server server : group.all()) {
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
      ServiceDescriptor service =
          isNode
              ? NodeControlGrpc.getServiceDescriptor()
              : SentinelControlGrpc.getServiceDescriptor();
      for (MethodDescriptor<?, ?> method : service.getMethods()) {
        table.forEach(
            (credentials, refusal) ->
                assertThat(outcome(server, method, credentials))
                    .as("%s as %s", method.getFullMethodName(), credentials)
                    .isEqualTo(refusal));
        assertThat(outcome(server, method, SENTINEL)).isNotIn(table.values());
      }
    }
  }

  @Test
  void theGroupFailsOverAndLogsNoPassword() {
    Server old = group.primary();
    assertThat(old.call("SET", "app:key", "kept").text()).isEqualTo("OK");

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
      Server server, MethodDescriptor<?, ?> method, Credentials credentials) {
    int port = Integer.parseInt(server.info("control_port"));
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(Server.HOST, port).usePlaintext().build();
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
