package dev.redoubt.cli.bench.load;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.tls.ClientTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Where the load goes.
 *
 * @param address a TCP address, or the JDK's kind of Unix one
 * @param tls gives each connection its engine; null for plain text
 */
public record Target(SocketAddress address, @Nullable Supplier<SSLEngine> tls) {
  public static Target of(Endpoint server, @Nullable ClientTls tls) {
    return new Target(
        new InetSocketAddress(server.host(), server.port()),
        tls == null ? null : () -> tls.engine(server.host(), server.port()));
  }

  /** A socket that does not block, and has yet to connect. */
  SocketChannel open() throws IOException {
    if (address instanceof InetSocketAddress inet && inet.isUnresolved()) {
      throw new UnknownHostException(inet.getHostString());
    }
    SocketChannel socket =
        address instanceof UnixDomainSocketAddress
            ? SocketChannel.open(StandardProtocolFamily.UNIX)
            : SocketChannel.open().setOption(StandardSocketOptions.TCP_NODELAY, true);
    socket.configureBlocking(false);
    return socket;
  }

  Link link(SocketChannel connected) throws IOException {
    Link plain = new Link.Plain(connected);
    return tls == null ? plain : new TlsLink(plain, tls.get());
  }
}
