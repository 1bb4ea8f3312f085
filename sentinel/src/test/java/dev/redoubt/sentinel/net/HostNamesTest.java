package dev.redoubt.sentinel.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.redoubt.protocol.Endpoint;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;

final class HostNamesTest {
  private final Map<String, String> zone = new HashMap<>();
  private final Queue<Runnable> lookUps = new ArrayDeque<>();
  private final HostNames names = new HostNames(this::resolve, lookUps::add);

  @Test
  void aSlowNameStandsForItselfAndIsAskedForOnce() {
    assertThat(shown("slow.test")).isEqualTo("slow.test");
    assertThat(shown("slow.test")).isEqualTo("slow.test");
    assertThat(shown("127.0.0.1")).isEqualTo("127.0.0.1");
    assertThat(lookUps).hasSize(1);
  }

  @Test
  void aNameFollowsItsAddressAndKeepsTheLastOne() {
    zone.put("node.test", "127.0.0.2");
    assertThat(afterNextLookUp("node.test")).isEqualTo("127.0.0.2");
    zone.put("node.test", "127.0.0.3");
    assertThat(afterNextLookUp("node.test")).isEqualTo("127.0.0.3");
    zone.clear();
    assertThat(afterNextLookUp("node.test")).isEqualTo("127.0.0.3");
  }

  private String afterNextLookUp(String host) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(() -> shown(host), _ -> !lookUps.isEmpty());
    lookUps.remove().run();
    return shown(host);
  }

  private String shown(String host) {
    return names.numeric(new Endpoint(host, 1)).host();
  }

  private InetAddress resolve(String host) throws UnknownHostException {
    if (!zone.containsKey(host)) {
      throw new UnknownHostException(host);
    }
    return InetAddress.ofLiteral(zone.get(host));
  }
}
