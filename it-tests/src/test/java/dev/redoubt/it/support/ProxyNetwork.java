package dev.redoubt.it.support;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A network that needs no privileges. Each host has two loopback addresses: its processes listen on
 * the inner one, and a proxy on the outer. The proxy passes a connection on from the caller's outer
 * address, so every address that processes learn from each other leads through it too.
 *
 * <p>A cut link holds its bytes until it heals, as TCP would. Unlike a real network, a port whose
 * process is dead accepts a connection before it closes it.
 */
final class ProxyNetwork implements Network {
  private static final int BUFFER_BYTES = 64 * 1024;
  private static final int BACKLOG = 128;

  private final int subnet = ThreadLocalRandom.current().nextInt(256);
  private final List<ProxyHost> hosts = new CopyOnWriteArrayList<>();
  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();
  private Set<Link> cut = Set.of();

  @Override
  public Host addHost() {
    var host = new ProxyHost(subnet + "." + (hosts.size() + 1));
    hosts.add(host);
    return host;
  }

  @Override
  public synchronized void cut(Set<Link> links) {
    cut = Set.copyOf(links);
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    for (Closeable socket : open) {
      socket.close();
    }
    heal();
  }

  private synchronized void awaitWhole(Link link) throws InterruptedException {
    while (cut.contains(link)) {
      wait();
    }
  }

  private void listen(ProxyHost host, int port) throws IOException {
    var listener = new ServerSocket(port, BACKLOG, InetAddress.ofLiteral(host.address()));
    inBackground(
        listener,
        () -> {
          while (true) {
            Socket caller = listener.accept();
            inBackground(caller, () -> relay(caller, hostOf(caller), host, port));
          }
        });
  }

  private ProxyHost hostOf(Socket caller) throws IOException {
    String socket = Sockets.farEndOf(caller);
    return hosts.stream()
        .filter(host -> host.pids.stream().anyMatch(pid -> Sockets.isHeldBy(pid, socket)))
        .findFirst()
        .orElseThrow(() -> new IOException("the caller has gone"));
  }

  private void relay(Socket caller, ProxyHost from, ProxyHost to, int port)
      throws IOException, InterruptedException {
    awaitWhole(new Link(from, to));
    awaitWhole(new Link(to, from));
    try (Socket callee = new Socket()) {
      callee.bind(new InetSocketAddress(from.address(), 0));
      callee.connect(new InetSocketAddress(to.bindAddress(), port));
      inBackground(caller, () -> pump(callee, caller, new Link(to, from)));
      pump(caller, callee, new Link(from, to));
    }
  }

  private void pump(Socket source, Socket sink, Link link)
      throws IOException, InterruptedException {
    sink.setTcpNoDelay(true);
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      for (int length; (length = source.getInputStream().read(buffer)) > 0; ) {
        awaitWhole(link);
        sink.getOutputStream().write(buffer, 0, length);
      }
    } finally {
      awaitWhole(link); // Nor does the news of a closing cross a cut.
    }
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  /** Closes the socket when the work or the network ends. */
  private void inBackground(Closeable socket, Work work) {
    open.add(socket);
    Runnable task =
        () -> {
          try (socket) {
            work.run();
          } catch (IOException | InterruptedException _) {
            // Whoever is at the other end sees the connection close.
          } finally {
            open.remove(socket);
          }
        };
    Thread.ofPlatform().name("proxy").daemon().start(task);
  }

  private final class ProxyHost implements Host {
    private final String suffix;
    private final Set<Long> pids = ConcurrentHashMap.newKeySet();

    ProxyHost(String suffix) {
      this.suffix = suffix;
    }

    @Override
    public String address() {
      return "127.88." + suffix;
    }

    @Override
    public String bindAddress() {
      return "127.89." + suffix;
    }

    @Override
    public void expose(int port) throws IOException {
      listen(this, port);
      listen(this, port + FreePorts.CONTROL_PORT_OFFSET);
    }

    @Override
    public Process start(ProcessBuilder builder) throws IOException {
      Process process = builder.start();
      pids.add(process.pid());
      var _ = process.onExit().thenRun(() -> pids.remove(process.pid()));
      return process;
    }

    /** The test's own sockets all belong to one process, so each gets a door of its own. */
    @Override
    public RespClient connect(Endpoint server, Duration timeout) throws IOException {
      ProxyHost target =
          hosts.stream()
              .filter(host -> host.address().equals(server.host()))
              .findFirst()
              .orElseThrow(() -> new IOException("no host has the address " + server));
      if (target == this) {
        return RespClient.connect(new Endpoint(bindAddress(), server.port()), timeout);
      }
      try (var door = new ServerSocket(0, 1, InetAddress.ofLiteral(Server.HOST))) {
        var client = RespClient.connect(new Endpoint(Server.HOST, door.getLocalPort()), timeout);
        Socket caller = door.accept();
        inBackground(caller, () -> relay(caller, this, target, server.port()));
        return client;
      }
    }
  }
}
