package dev.redoubt.it.sentinel;

import static dev.redoubt.it.support.Server.HOST;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;

/** Answers a sentinel as a Redis replica does, but its syncs last until the test ends them. */
final class MockRedisReplica implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.ofLiteral(HOST));
  private int upstreamPort;
  private boolean linked;
  private int polls;

  MockRedisReplica(int upstreamPort) throws IOException {
    this.upstreamPort = upstreamPort;
    Thread.ofPlatform().daemon().start(this::serve);
  }

  String words() {
    return HOST + " " + listener.getLocalPort();
  }

  synchronized int upstreamPort() {
    return upstreamPort;
  }

  synchronized int polls() {
    return polls;
  }

  synchronized void finishSync() {
    linked = true;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve() {
    while (!listener.isClosed()) {
      try (Socket client = listener.accept()) {
        while (true) {
          String reply = answer(RespValue.read(client.getInputStream()).texts());
          client.getOutputStream().write(reply.getBytes(US_ASCII));
        }
      } catch (IOException e) {
        // The client has gone, or the test is over.
      }
    }
  }

  private synchronized String answer(List<String> request) {
    if (request.getFirst().equals("SLAVEOF")) {
      upstreamPort = Integer.parseInt(request.getLast());
    }
    if (!request.getFirst().equals("INFO")) {
      return "+OK\r\n";
    }
    polls++;
    String info =
        "role:slave\r\nmaster_host:%s\r\nmaster_port:%d\r\nmaster_link_status:%s\r\n"
            .formatted(HOST, upstreamPort, linked ? "up" : "down");
    return "$" + info.length() + "\r\n" + info + "\r\n";
  }
}
