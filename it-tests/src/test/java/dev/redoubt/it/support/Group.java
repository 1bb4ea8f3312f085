package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.redoubt.protocol.resp.RespValue;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Nodes and the sentinels that watch them. The first node began as the primary. */
public record Group(List<Server> nodes, List<Server> sentinels) {
  public static final String NAME = "mymaster";

  /** The node that the first live sentinel names, once it is in touch and names one. */
  public Server primary() {
    return eventually("a sentinel names the primary").until(this::namedPrimary, _ -> true);
  }

  private Server namedPrimary() {
    Server sentinel = sentinels.stream().filter(Server::isAlive).findFirst().orElseThrow();
    String port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).texts().getLast();
    return nodes.stream()
        .filter(node -> node.port() == Integer.parseInt(port))
        .findFirst()
        .orElseThrow();
  }

  /** The sentinels as {@code host:port}. */
  public Set<String> sentinelAddresses() {
    return sentinels.stream().map(sentinel -> sentinel.endpoint().toString()).collect(toSet());
  }

  /** From now on, the live sentinels find a node down that has been silent for so long. */
  public void setDownAfter(Duration silence) {
    setOnSentinels("down-after-milliseconds", silence.toMillis());
  }

  /** From now on, the live nodes have a replica removed that has been silent for so long. */
  public void setInSyncTimeout(Duration silence) {
    nodes.stream()
        .filter(Server::isAlive)
        .forEach(node -> node.configure("in-sync-timeout-milliseconds", "" + silence.toMillis()));
  }

  public void setQuorum(int quorum) {
    setOnSentinels("quorum", quorum);
  }

  private void setOnSentinels(String option, long value) {
    for (Server sentinel : sentinels.stream().filter(Server::isAlive).toList()) {
      assertThat(sentinel.call("SENTINEL", "SET", NAME, option, "" + value).text()).isEqualTo("OK");
    }
  }

  public List<Server> replicas() {
    Server primary = primary();
    return nodes.stream().filter(node -> node != primary).toList();
  }

  /** The nodes, then the sentinels. */
  public List<Server> all() {
    return Stream.concat(nodes.stream(), sentinels.stream()).toList();
  }

  /** The highest that a sentinel knows. Each failover raises it. */
  public long epoch() {
    return sentinels.stream()
        .map(sentinel -> fields(sentinel.call("SENTINEL", "MASTER", NAME)).get("config-epoch"))
        .mapToLong(Long::parseLong)
        .max()
        .orElseThrow();
  }

  /** What the sentinels have logged about replicas that left the in-sync set. */
  public List<String> removals() {
    return logged("-in-sync");
  }

  /** What the sentinels have logged about nodes that they found down or removed. */
  public List<String> doubts() {
    return logged("-in-sync", "+sdown master", "+sdown slave");
  }

  /** The lines of the sentinels' logs that name any of these. */
  private List<String> logged(String... events) {
    return sentinels.stream()
        .flatMap(sentinel -> sentinel.output().lines())
        .filter(line -> Stream.of(events).anyMatch(line::contains))
        .toList();
  }

  /** The sentinels that vote, by the account of one of them, which leaves itself out. */
  public Set<String> votersKnownTo(Server sentinel) {
    return members(sentinel, "SENTINELS").stream().map(peer -> peer.get("runid")).collect(toSet());
  }

  /** Waits until all agree on one primary, every replica is in sync and every sentinel votes. */
  public void awaitWhole() {
    eventually("the group is whole")
        .pollInterval(Duration.ofMillis(100))
        .failFast("a process exited", () -> !all().stream().allMatch(Server::isAlive))
        .untilAsserted(
            () -> {
              assertWholeToSentinels();
              assertWholeToNodes();
            });
  }

  /** Nodes learn of a change after the sentinels, which in turn may have yet to miss a node. */
  private void assertWholeToNodes() {
    String epoch = "group_epoch:" + epoch() + "\r";
    for (Server node : nodes) {
      assertThat(node.call("INFO", "replication").text())
          .as("the group, to %s", node)
          .contains(epoch)
          .containsAnyOf("group_commit:async", "group_in_sync_nodes:" + nodes.size())
          .containsAnyOf("group_commit:async", "group_node_in_sync:1");
    }
  }

  /** Asks no node, so one may be busy. */
  public void assertWholeToSentinels() {
    Server primary = namedPrimary();
    String port = String.valueOf(primary.port());
    Set<String> voters = new HashSet<>();
    for (Server sentinel : sentinels) {
      Map<String, String> master = fields(sentinel.call("SENTINEL", "MASTER", NAME));
      String inSync = "async".equals(master.get("replication-commit")) ? "no" : "yes";
      assertThat(master)
          .as("the primary, to %s", sentinel)
          .contains(entry("port", port), entry("flags", "master"));
      assertThat(members(sentinel, "REPLICAS"))
          .as("the replicas, to %s", sentinel)
          .hasSize(nodes.size() - 1)
          .allMatch(replica -> replica.entrySet().containsAll(healthyReplicaOf(port, inSync)));
      assertThat(members(sentinel, "SENTINELS"))
          .as("the other sentinels, to %s", sentinel)
          .hasSize(sentinels.size() - 1)
          .allMatch(peer -> peer.get("flags").equals("sentinel"));
      voters.addAll(votersKnownTo(sentinel));
    }
    assertThat(voters).as("the voters").hasSizeLessThanOrEqualTo(sentinels.size());
  }

  private static Set<Map.Entry<String, String>> healthyReplicaOf(String port, String inSync) {
    return Map.of(
            "flags", "slave", "in-sync", inSync, "master-link-status", "ok", "master-port", port)
        .entrySet();
  }

  private static List<Map<String, String>> members(Server sentinel, String kind) {
    return sentinel.call("SENTINEL", kind, NAME).elements().stream().map(Group::fields).toList();
  }

  /** Reads a reply of names and values. */
  public static Map<String, String> fields(RespValue pairs) {
    return Lists.partition(pairs.texts(), 2).stream().collect(toMap(List::getFirst, List::getLast));
  }

  Group awaitReady() {
    all().forEach(Server::awaitReady);
    awaitWhole();
    return this;
  }
}
