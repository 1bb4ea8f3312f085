package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.net.Transport;
import dev.redoubt.protocol.resp.RespClient;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDomainDatagramChannel;
import io.netty.channel.unix.DomainDatagramPacket;
import io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A node in the place of a Redis that an init script or systemd runs. */
class ServiceIT {
  @RegisterExtension final Processes processes = new Processes();
  @TempDir Path folder;
  private final int port = FreePorts.next();

  @Test
  void theCommandReturnsOnceTheDaemonIsReadyOrHasFailed() throws IOException {
    String config = config("daemonize yes", "pidfile node.pid", "logfile node.log");
    Path pidfile = folder.resolve("node.pid");

    Child launcher = processes.run(Programs.redoubt(), "server", config);

    assertThat(launcher.awaitExit()).as(launcher.output()).isZero();
    String pid = Files.readString(pidfile).strip();
    ProcessHandle daemon = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    try (RespClient client = connect()) {
      assertThat(client.call("INFO").text()).contains("process_id:" + pid + "\r\n");
      assertThat(folder.resolve("node.log")).content().contains("Ready to accept connections");

      Child second = processes.run(Programs.redoubt(), "server", config);
      assertThat(second.awaitExit()).isOne();
      assertThat(second.output()).contains("redoubt: ");
      assertThat(pidfile).hasContent(pid);

      daemon.destroy();
      eventually("the pidfile is gone").until(() -> !Files.exists(pidfile));
    } finally {
      daemon.destroyForcibly();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void systemdHearsOfReadinessAndKeepsTheProcess() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    EventLoopGroup loop = Transport.loops("systemd", 1);
    try {
      new Bootstrap()
          .group(loop)
          .channel(EpollDomainDatagramChannel.class)
          .handler(
              new SimpleChannelInboundHandler<DomainDatagramPacket>() {
                @Override
                protected void channelRead0(
                    ChannelHandlerContext context, DomainDatagramPacket packet) {
                  heard.addAll(packet.content().toString(UTF_8).lines().toList());
                }
              })
          .bind(new DomainSocketAddress(folder.resolve("notify").toFile()))
          .syncUninterruptibly();
      String config = config("daemonize yes", "supervised auto", "pidfile node.pid");
      Child node =
          processes.run(
              "env",
              "NOTIFY_SOCKET=" + folder.resolve("notify"),
              Programs.redoubt(),
              "server",
              config);

      eventually("it is ready").until(() -> heard.contains("READY=1"));
      assertThat(folder.resolve("node.pid")).hasContent(String.valueOf(node.pid()));
      assertThat(node.stop()).isZero();
      eventually("it said that it stops").until(() -> heard.contains("STOPPING=1"));
    } finally {
      var _ = loop.shutdownGracefully();
    }
  }

  @Test
  @NeedsPeers
  void redisReadsARewrittenFileAsTheSameSettings() throws IOException {
    Server primary = processes.redis();
    String config = config("# Ours", "maxmemory 1gb", "save 900 1");
    List<List<String>> changes =
        List.of(
            List.of("save", "60 5 10 100"),
            List.of("masterauth", "it's \"caf\u00e9\" \\ \t"),
            List.of("notify-keyspace-events", "xE"),
            List.of("latency-tracking-info-percentiles", ""),
            List.of(
                "client-output-buffer-limit",
                "normal 9000000 8000000 3 slave 268435456 5 6 pubsub 7 8 9"),
            List.of("requirepass", "#hush"));
    Child node = processes.run(Programs.redoubt(), "server", config);
    node.awaitOutput("Ready to accept connections");
    List<String> users;
    try (RespClient client = connect()) {
      for (List<String> change : changes) {
        client.call("CONFIG", "SET", change.getFirst(), change.getLast());
      }
      client.call("ACL", "SETUSER", "ann", "on", ">a", "%R~it's", "+get", "(+set ~b)");
      client.call("REPLICAOF", Server.HOST, String.valueOf(primary.port()));
      users = client.call("ACL", "LIST").texts();
      assertThat(client.call("CONFIG", "REWRITE").text()).isEqualTo("OK");
    }
    node.stop();
    FreePorts.awaitRelease(Host.LOOPBACK, port);

    Path empty = Files.createDirectory(folder.resolve("empty"));
    processes
        .run(Programs.peer("redis-server"), config, "--dir", empty.toString())
        .awaitOutput("Ready to accept connections");

    try (RespClient client = connect()) {
      assertThat(client.call("PING").text()).startsWith("NOAUTH");
      client.call("AUTH", "#hush");
      for (List<String> change : changes) {
        assertThat(client.call("CONFIG", "GET", change.getFirst()).texts()).isEqualTo(change);
      }
      assertThat(client.call("CONFIG", "GET", "appendonly").texts()).contains("yes");
      assertThat(client.call("ACL", "LIST").texts()).isEqualTo(users);
      assertThat(client.call("INFO").text()).contains("master_port:" + primary.port());
    }
  }

  @Test
  @NeedsPeers
  void everySettingOfRedisAndValkeyIsAcceptedWithItsDefault() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Server peer : List.of(processes.redis(), processes.valkey())) {
      for (List<String> pair : Lists.partition(peer.call("CONFIG", "GET", "*").texts(), 2)) {
        if (!pair.getFirst().matches("bind|port|dir|replicaof|slaveof|tls-.*|unixsocket.*")) {
          lines.add(pair.getFirst() + " '" + pair.getLast() + "'");
        }
      }
    }

    Child node = processes.run(Programs.redoubt(), "server", config(lines.toArray(String[]::new)));

    node.awaitOutput("Ready to accept connections");
    assertThat(node.output()).containsOnlyOnce("have no effect");
  }

  private String config(String... lines) throws IOException {
    String text = "bind %s\nport %d\ndir '%s'\n".formatted(Server.HOST, port, folder);
    return Files.writeString(folder.resolve("redis.conf"), text + String.join("\n", lines))
        .toString();
  }

  private RespClient connect() throws IOException {
    return RespClient.connect(new Endpoint(Server.HOST, port), Patience.TIMEOUT);
  }
}
