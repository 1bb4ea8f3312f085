package dev.redoubt.it.support;

import static java.util.stream.Collectors.joining;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A Linux network namespace for each host, joined by a bridge that lies in one more, where nftables
 * drops the packets of cut links. The machine's own network is never touched.
 */
final class NamespaceNetwork implements Network {
  private static final String SUBNET = "10.88.0.";

  /** Cleans up at the end of its input, which comes even if this JVM is killed. */
  private static final String JANITOR =
      """
      trap '' INT TERM HUP
      cat
      for path in /var/run/netns/"$1"-*; do
        ip netns pids "${path##*/}" | xargs -r kill -KILL
        ip netns delete "${path##*/}"
      done
      """;

  private static final String HUB =
      """
      ip netns add "$1"
      ip -n "$1" link add name bridge0 up type bridge
      ip netns exec "$1" nft -f - <<END
      table bridge faults {
        set cut { type ipv4_addr . ipv4_addr; }
        chain pass { type filter hook forward priority 0; ip saddr . ip daddr @cut drop; }
      }
      END
      """;

  private static final String HOST =
      """
      ip netns add "$2"
      ip -n "$1" link add name "$3" up master bridge0 type veth peer name eth0 netns "$2"
      ip -n "$2" address add "$4/24" dev eth0
      ip -n "$2" link set dev eth0 up
      ip -n "$2" link set dev lo up
      """;

  private final String prefix = "nem-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final String hub = prefix + "-hub";
  private final Process janitor;
  private int hosts;

  NamespaceNetwork() {
    janitor = Shell.start(JANITOR, prefix);
    Shell.run(HUB, hub);
  }

  static boolean isAllowed() {
    return Shell.succeeds(
        "unshare --net --mount sh -c 'ip link add type bridge && nft list tables'");
  }

  @Override
  public Host addHost() {
    hosts++;
    var host = new Namespace(prefix + "-" + hosts, SUBNET + hosts);
    Shell.run(HOST, hub, host.name(), "host" + hosts, host.address());
    return host;
  }

  @Override
  public void cut(Set<Link> links) {
    String additions =
        links.stream()
            .map(link -> link.from().address() + " . " + link.to().address())
            .map(pair -> "; add element bridge faults cut { " + pair + " }")
            .collect(joining());
    Shell.run("ip netns exec \"$1\" nft \"$2\"", hub, "flush set bridge faults cut" + additions);
  }

  @Override
  public void close() throws IOException {
    janitor.getOutputStream().close();
    janitor.onExit().join();
  }

  private interface Visit extends AutoCloseable {
    @Override
    void close();
  }

  private record Namespace(String name, String address) implements Host {
    @Override
    public Process start(ProcessBuilder builder) throws IOException {
      List<String> plain = builder.command();
      List<String> wrapped = new ArrayList<>(List.of("ip", "netns", "exec", name));
      wrapped.addAll(plain);
      try {
        return builder.command(wrapped).start();
      } finally {
        builder.command(plain);
      }
    }

    @Override
    public boolean isFree(int port) {
      try (var _ = visit()) {
        return Host.super.isFree(port);
      }
    }

    @Override
    public RespClient connect(Endpoint server, Duration timeout) throws IOException {
      try (var _ = visit()) {
        return RespClient.connect(server, timeout);
      }
    }

    /** A socket stays in the namespace where it was made, so the thread need only visit. */
    private Visit visit() {
      Libc.enterNetworkNamespace("/var/run/netns/" + name);
      return () -> Libc.enterNetworkNamespace("/proc/self/ns/net");
    }
  }
}
