package dev.redoubt.it.compose;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import dev.redoubt.it.compose.Project.Port;
import dev.redoubt.it.support.Child;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Processes;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@NeedsPeers
final class ComposeIT {
  private static final String PASSWORD = "two words, \"é\" and #";
  private static final String GROUP = "mymaster";
  private static final String DEFAULT_DOWN_AFTER = "500";

  /** The value of {@code REDOUBT_HOST}, to try the group with one. */
  private static final String HOST = System.getProperty("compose.host", "");

  @RegisterExtension final Processes processes = new Processes();

  private Project project;
  private Containers containers;
  private List<String> nodes;
  private List<String> sentinels;

  @Test
  void thereIsNoDefaultPassword() {
    Child compose = Project.config(processes);

    assertThat(compose.awaitExit()).isNotZero();
    assertThat(compose.output()).contains("REDOUBT_PASSWORD is missing");
  }

  @Test
  void theGroupOutlivesItsPrimaryAndAllItsAddresses() throws IOException {
    assumeTrue(Network.usesNamespaces());
    project = Project.read(processes, "REDOUBT_PASSWORD=" + PASSWORD, "REDOUBT_HOST=" + HOST);
    containers = new Containers(processes, project);
    nodes = project.namesOf("server");
    sentinels = project.namesOf("sentinel");
    up();
    String first = awaitPrimary();
    order(first, "SET", "before", "1");
    assertWorksLockedDown(first);
    assertPrometheusCanScrape();

    containers.kill(first);
    setDownAfter(DEFAULT_DOWN_AFTER);
    eventually("another node is the primary").until(() -> !primary().equals(first));
    setDownAfter(NEVER_MILLIS);
    eventually("the group takes a write")
        .untilAsserted(() -> assertThat(askTheGroup("SET", "during", "2")).isEqualTo("OK"));

    containers.start(List.of(first));
    containers.awaitHealthy(List.of(first));
    awaitWholeGroup();
    assertThat(call(first, "ROLE").texts()).startsWith("slave");
    awaitBothWritesAt(first);

    // The old addresses will be silent, which only a timeout shows.
    setDownAfter(DEFAULT_DOWN_AFTER);
    containers.stop(sentinels);
    containers.stop(nodes);
    up();
    awaitBothWritesAt(awaitPrimary());
  }

  private void up() throws IOException {
    containers.start(nodes);
    containers.start(sentinels);
    containers.awaitHealthy(nodes);
    containers.awaitHealthy(sentinels);
    // A slow machine must not fail the group over behind the test's back.
    for (String node : nodes) {
      order(node, "CONFIG", "SET", "in-sync-timeout-milliseconds", NEVER_MILLIS);
    }
    setDownAfter(NEVER_MILLIS);
    awaitWholeGroup();
  }

  private void setDownAfter(String millis) {
    for (String sentinel : sentinels) {
      order(sentinel, "SENTINEL", "SET", GROUP, "down-after-milliseconds", millis);
    }
  }

  private void order(String service, String... request) {
    eventually(service + " obeys")
        .untilAsserted(() -> assertThat(call(service, request).text()).isEqualTo("OK"));
  }

  private void awaitBothWritesAt(String node) {
    eventually(node + " has both writes")
        .untilAsserted(
            () ->
                assertThat(call(node, "MGET", "before", "during").texts())
                    .containsExactly("1", "2"));
  }

  private void awaitWholeGroup() {
    for (String sentinel : sentinels) {
      eventually(sentinel + " knows every member")
          .untilAsserted(
              () -> {
                assertThat(listed(sentinel, "REPLICAS", List.of("in-sync", "yes"))).hasSize(2);
                assertThat(listed(sentinel, "SENTINELS", List.of("flags", "sentinel"))).hasSize(2);
              });
    }
  }

  private void assertWorksLockedDown(String node) throws IOException {
    try (RespClient stranger = connect(node)) {
      assertThat(stranger.call("GET", "before").text()).startsWith("NOAUTH");
    }
    assertThat(output(node, "id", "-u")).isNotEqualTo("0");
    assertThat(call(node, "CONFIG", "REWRITE").isError()).isTrue();
    eventually("the image finds it healthy")
        .until(() -> containers.exec(node, containers.image().health()).awaitExit() == 0);
    assertThat(containers.procOf(node).resolve("maps"))
        .content()
        .contains("netty_transport_native");
  }

  private void assertPrometheusCanScrape() throws IOException {
    String config = Files.readString(Project.FOLDER.resolve("config/prometheus.yml"));
    List<String> targets =
        Pattern.compile("[\\w-]+:\\d+").matcher(config).results().map(MatchResult::group).toList();
    assertThat(targets).hasSize(nodes.size() + sentinels.size());
    for (String target : targets) {
      String url = "http://" + target + "/metrics";
      eventually(target + " is scraped")
          .untilAsserted(
              () ->
                  assertThat(output(nodes.getFirst(), "curl", "-fsSu", "default:" + PASSWORD, url))
                      .contains("# TYPE"));
    }
  }

  /** Asks as an application would, which has the password and the name of a sentinel. */
  private String askTheGroup(String... request) throws IOException {
    if (!HOST.isEmpty()) {
      return call(primary(), request).text(); // Nothing here forwards the published ports.
    }
    var program =
        Lists.newArrayList("redoubt", "cli", "--group", GROUP, "-h", "sentinel-1", "-p", "26379");
    program.addAll(List.of(request));
    return output(sentinels.getLast(), program.toArray(String[]::new));
  }

  private String awaitPrimary() {
    return eventually("a sentinel names the primary").until(this::primary, _ -> true);
  }

  private String primary() throws IOException {
    List<String> address =
        call(sentinels.getLast(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", GROUP).texts();
    return serviceAt(address.get(0), address.get(1));
  }

  private List<String> listed(String sentinel, String kind, List<String> field) throws IOException {
    return call(sentinel, "SENTINEL", kind, GROUP).elements().stream()
        .map(RespValue::texts)
        .filter(fields -> Lists.partition(fields, 2).contains(field))
        .map(fields -> serviceAt(valueOf("ip", fields), valueOf("port", fields)))
        .toList();
  }

  private static String valueOf(String name, List<String> fields) {
    return fields.get(fields.indexOf(name) + 1);
  }

  /** An address that a sentinel gives must lead to one service from the host and from inside. */
  private String serviceAt(String host, String port) {
    int number = Integer.parseInt(port);
    var published = new Port(HOST.isEmpty() ? "127.0.0.1" : HOST, number, number);
    String service =
        project.services().keySet().stream()
            .filter(name -> project.services().get(name).ports().contains(published))
            .findFirst()
            .orElseThrow();
    assertThat(host).isEqualTo(HOST.isEmpty() ? service : HOST);
    return service;
  }

  private RespValue call(String service, String... request) throws IOException {
    try (RespClient client = connect(service)) {
      assertThat(client.call("AUTH", PASSWORD).text()).isEqualTo("OK");
      return client.call(request);
    }
  }

  /** Connects from another container. */
  private RespClient connect(String service) throws IOException {
    int port = project.services().get(service).ports().getFirst().target();
    return containers
        .hostOf(sentinels.getFirst())
        .connect(new Endpoint(containers.hostOf(service).address(), port), Patience.TIMEOUT);
  }

  private String output(String service, String... program) {
    Child child = containers.exec(service, List.of(program));
    assertThat(child.awaitExit()).isZero();
    return child.output().strip();
  }
}
