package dev.redoubt.it.transport;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.it.support.Patience;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.ListenAddresses;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesIT {
  private final Path socket;
  @AutoClose private final InProcess members;

  AddressesIT(@TempDir Path folder) {
    socket = folder.resolve("socket");
    members = new InProcess(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void aUnixSocketIsLocalAndGoesWithItsNode(String ioUring) throws IOException {
    try (var stale = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      stale.bind(UnixDomainSocketAddress.of(socket));
    }
    Node node =
        atSocket(
            "--port 0",
            "--unixsocketperm 660",
            "--enable-debug-command local",
            "--io-uring",
            ioUring);

    assertThat(Files.getPosixFilePermissions(socket))
        .isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    try (RespClient client = RespClient.connect(socket, Patience.TIMEOUT)) {
      assertThat(client.call("CLIENT", "INFO").text())
          .contains(" addr=" + socket + ":0 laddr=" + socket + ":0 ", " flags=U ");
      assertThat(client.call("DEBUG", "SLEEP", "0").text()).isEqualTo("OK");
      assertThat(client.call("INFO").text()).contains("\ntcp_port:0", "\ncontrol_port:0");
      assertThat(client.call("PSYNC", "?", "-1").text()).startsWith("FULLRESYNC");
    }
    node.close();
    assertThat(socket).doesNotExist();
  }

  @Test
  void aSentinelTakesOrdersAtAUnixSocket() throws IOException {
    Sentinel sentinel = members.sentinel(List.of("unixsocket " + socket));

    try (RespClient client = RespClient.connect(socket, Patience.TIMEOUT)) {
      assertThat(client.call("CLIENT", "LIST").text()).contains(" addr=" + socket + ":0 ");
      assertThat(client.call("ACL", "SETUSER", "new").text()).isEqualTo("OK");
    }
    sentinel.close();
    assertThat(socket).doesNotExist();
  }

  @Test
  void whatIsAlreadyAtThePathIsLeftAlone() throws IOException {
    Files.writeString(socket, "precious");
    assertThatThrownBy(this::atSocket).hasMessageContaining("not a socket");
    assertThat(socket).hasContent("precious");

    Files.delete(socket);
    atSocket();
    assertThatThrownBy(this::atSocket).hasMessageContaining("another process listens there");
    try (RespClient client = RespClient.connect(socket, Duration.ofMillis(20))) {
      assertThatThrownBy(() -> client.call("BLPOP", "never", "0"))
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void aMistakeStopsTheStart() {
    assertThatThrownBy(() -> members.node("--port 0"))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("nobody could connect");
    assertThatThrownBy(() -> atSocket("--unixsocketgroup no-such-group"))
        .hasMessageContaining("there is no group no-such-group");
    assertThat(socket).doesNotExist();
  }

  @Test
  void aGroupFailsOverOnIpv6() throws IOException {
    assumeHas("::1");
    Node primary = members.node("--bind ::1");
    Node replica = members.node("--bind ::1", "--replicaof ::1 " + primary.port());
    Sentinel sentinel =
        members.sentinel(
            List.of(
                "sentinel monitor g 0:0:0:0:0:0:0:1 " + primary.port() + " 1",
                "sentinel down-after-milliseconds g " + Patience.NEVER_MILLIS));

    eventually("a failover begins")
        .until(() -> !InProcess.call(sentinel.port(), "SENTINEL FAILOVER g").isError());

    eventually("the replica leads")
        .until(
            () -> InProcess.call(sentinel.port(), "SENTINEL GET-MASTER-ADDR-BY-NAME g").texts(),
            List.of("::1", "" + replica.port())::equals);
    eventually("the old primary follows")
        .until(() -> call("::1", replica, "INFO").text().contains("ip=::1,port=" + primary.port()));
    assertThat(call("::1", replica, "CLIENT", "INFO").text())
        .contains(" laddr=[::1]:" + replica.port());
  }

  @Test
  void aNodeListensOnAndDialsFromTheAddressesThatItIsGiven() throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "needs all of 127.0.0.0/8");
    Node primary = members.node("--bind 127.0.0.2 -192.0.2.1 127.0.0.3");
    members.node("--bind-source-addr 127.0.0.4", "--replicaof 127.0.0.2 " + primary.port());

    eventually("the replica has come")
        .until(() -> call("127.0.0.3", primary, "INFO").text().contains("ip=127.0.0.4,"));
    assertThatThrownBy(() -> call("127.0.0.5", primary, "PING"))
        .isInstanceOf(ConnectException.class);
  }

  @ParameterizedTest
  @CsvSource({"0.0.0.0, true, false", "*, true, false", "::*, false, true", "* -::*, true, true"})
  void aWildcardCoversOnlyItsOwnFamily(String bind, boolean ipv4, boolean ipv6) {
    var covered = ListenAddresses.covered(CommonSettings.loadForSentinel(List.of("--bind", bind)));

    assertThat(Stream.of("192.0.2.1", "2001:db8::1").map(InetAddress::ofLiteral).map(covered::test))
        .containsExactly(ipv4, ipv6);
  }

  private Node atSocket(String... more) throws IOException {
    return members.node(
        Stream.concat(Stream.of("--unixsocket", socket.toString()), Stream.of(more))
            .toArray(String[]::new));
  }

  private static void assumeHas(String address) throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.ofLiteral(address)) != null, address);
  }

  private static RespValue call(String host, Node node, String... words) throws IOException {
    try (var client = RespClient.connect(new Endpoint(host, node.port()), Patience.TIMEOUT)) {
      return client.call(words);
    }
  }
}
