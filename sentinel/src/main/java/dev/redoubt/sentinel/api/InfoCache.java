package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.sentinel.group.GroupView;
import dev.redoubt.sentinel.group.GroupView.Instance;
import dev.redoubt.sentinel.net.GroupDriver;
import dev.redoubt.sentinel.net.Groups;
import dev.redoubt.sentinel.net.RedisReplica;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * {@code SENTINEL INFO-CACHE}. Nodes are not polled for {@code INFO}, so what they last reported is
 * put in its words.
 */
final class InfoCache {
  private InfoCache() {}

  static void answer(Groups groups, Reply reply, Args args) {
    Set<String> names = Set.copyOf(args.texts(2));
    List<GroupDriver> asked =
        groups.all().stream().filter(group -> names.contains(group.name())).toList();
    reply.array(2L * asked.size());
    for (GroupDriver group : asked) {
      GroupView view = group.view();
      List<RedisReplica> redisReplicas = group.redisReplicas();
      reply.bulk(group.name());
      reply.array(1L + view.replicas().size() + redisReplicas.size());
      write(reply, view.primary());
      view.replicas().forEach(replica -> write(reply, replica));
      for (RedisReplica replica : redisReplicas) {
        reply.array(2);
        reply.integer(replica.instance().silenceMillis());
        reply.bulk(replica.info().text());
      }
    }
  }

  private static void write(Reply reply, Instance node) {
    reply.array(2);
    reply.integer(node.silenceMillis());
    NodeStatus status = node.status();
    if (status == null) {
      reply.nil();
      return;
    }
    var lines = new StringJoiner("\r\n", "", "\r\n");
    lines.add("# Server").add("tcp_port:" + node.address().port()).add("");
    lines.add("# Replication").add("role:" + Fields.role(status));
    if (status.hasUpstream()) {
      lines.add("master_host:" + status.getUpstream().getHost());
      lines.add("master_port:" + status.getUpstream().getPort());
      lines.add("master_link_status:" + (status.getUpstreamLinked() ? "up" : "down"));
      lines.add("slave_repl_offset:" + status.getPosition().getOffset());
      lines.add("slave_priority:" + status.getPriority());
    }
    lines.add("master_repl_offset:" + status.getPosition().getOffset());
    reply.bulk(lines.toString());
  }
}
