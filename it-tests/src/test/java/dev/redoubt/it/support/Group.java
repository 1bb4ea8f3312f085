package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.stream.Collectors.toSet;

import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import java.util.Set;

/** Nodes and the sentinels that watch them. The first node began as the primary. */
public record Group(List<Server> nodes, List<Server> sentinels) {
  public static final String NAME = "mymaster";

  /** The node that the first live sentinel names. */
  public Server primary() {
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

  /** Waits until every sentinel finds every replica up and in sync. */
  public void awaitInSync() {
    for (Server sentinel : sentinels) {
      eventually(sentinel + " finds every replica in sync")
          .until(
              () ->
                  sentinel.call("SENTINEL", "REPLICAS", NAME).elements().stream()
                      .map(RespValue::texts)
                      .allMatch(
                          fields ->
                              fields.get(fields.indexOf("in-sync") + 1).equals("yes")
                                  && fields.get(fields.indexOf("flags") + 1).equals("slave")));
    }
  }

  Group awaitReady() {
    nodes.forEach(Server::awaitReady);
    for (Server replica : nodes.subList(1, nodes.size())) {
      eventually(replica + " is in step")
          .until(() -> replica.info("master_link_status").equals("up"));
    }
    for (Server sentinel : sentinels) {
      sentinel.awaitReady();
      eventually(sentinel + " knows the whole group")
          .until(
              () ->
                  count(sentinel, "SENTINELS") == sentinels.size() - 1
                      && count(sentinel, "REPLICAS") == nodes.size() - 1);
    }
    awaitInSync();
    return this;
  }

  private static int count(Server sentinel, String members) {
    return sentinel.call("SENTINEL", members, NAME).elements().size();
  }
}
