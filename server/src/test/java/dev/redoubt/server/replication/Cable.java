package dev.redoubt.server.replication;

import dev.redoubt.protocol.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A relay in front of a primary, which a test can cut, or make hold back the primary's bytes. */
final class Cable implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Endpoint primary;
  private final List<Socket> sockets = new ArrayList<>();
  private long allowedBytes = Long.MAX_VALUE;
  private boolean cut;

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  Cable(Endpoint primary) throws IOException {
    this.primary = primary;
    inBackground(
        () -> {
          while (true) {
            relay(listener.accept());
          }
        });
  }

  Endpoint endpoint() {
    return new Endpoint(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
  }

  /** Lets only so many more of the primary's bytes through. */
  synchronized void allow(long bytes) {
    allowedBytes = bytes;
    notifyAll();
  }

  /** Breaks its connections, and new ones until it is mended. */
  synchronized void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
    allow(Long.MAX_VALUE);
  }

  synchronized void mend() {
    cut = false;
    allow(Long.MAX_VALUE);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private synchronized void relay(Socket replica) throws IOException {
    if (cut) {
      replica.close();
      return;
    }
    Socket upstream = new Socket(primary.host(), primary.port());
    sockets.addAll(List.of(replica, upstream));
    inBackground(
        () -> {
          try (upstream) {
            replica.getInputStream().transferTo(upstream.getOutputStream());
          }
        });
    inBackground(() -> passOn(upstream, replica));
  }

  private void passOn(Socket from, Socket to) throws IOException, InterruptedException {
    try (to) {
      byte[] bytes = new byte[64 * 1024];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        for (int sent = 0; sent < count; ) {
          int allowed = takeAllowance(count - sent);
          to.getOutputStream().write(bytes, sent, allowed);
          sent += allowed;
        }
      }
    }
  }

  private synchronized int takeAllowance(int wanted) throws InterruptedException {
    while (allowedBytes == 0) {
      wait();
    }
    int allowed = (int) Math.min(wanted, allowedBytes);
    allowedBytes -= allowed;
    return allowed;
  }

  private static void inBackground(Work work) {
    Thread.ofVirtual()
        .start(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException _) {
                // A closed socket is how all work here ends.
              }
            });
  }
}
