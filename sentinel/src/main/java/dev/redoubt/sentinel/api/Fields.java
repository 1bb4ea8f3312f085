package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.sentinel.group.GroupView;
import dev.redoubt.sentinel.group.GroupView.Instance;
import java.util.LinkedHashMap;
import java.util.Map;

/** Describes nodes and sentinels with Redis Sentinel's field names and flags. */
final class Fields {
  private static final String DOWN = "s_down,";

  private Fields() {}

  static Map<String, Object> ofPrimary(GroupView view) {
    Instance primary = view.primary();
    // Some clients discover by this list, and skip a primary that is flagged down.
    boolean down = primary.down() || !view.phase().hasAddress();
    String flags = (down ? DOWN : "") + (view.agreedDown() ? "o_down," : "") + "master";
    Map<String, Object> fields = common(view, view.config().name(), primary, flags);
    fields.put("info-refresh", primary.silenceMillis());
    fields.put("role-reported", "master");
    fields.put("config-epoch", view.epoch());
    fields.put("num-slaves", view.replicas().size());
    fields.put("num-other-sentinels", view.sentinels().size());
    fields.put("quorum", view.config().quorum());
    return fields;
  }

  static Map<String, Object> ofReplica(GroupView view, Instance replica) {
    String flags = (replica.down() ? DOWN : "") + "slave";
    Map<String, Object> fields = common(view, replica.address().toString(), replica, flags);
    NodeStatus status =
        replica.status() == null ? NodeStatus.getDefaultInstance() : replica.status();
    fields.put("info-refresh", replica.silenceMillis());
    fields.put("role-reported", status.getRole() == NodeStatus.Role.PRIMARY ? "master" : "slave");
    fields.put("master-link-status", status.getUpstreamLinked() ? "ok" : "err");
    fields.put("master-host", status.hasUpstream() ? status.getUpstream().getHost() : "?");
    fields.put("master-port", status.getUpstream().getPort());
    fields.put("slave-priority", status.getPriority());
    fields.put("slave-repl-offset", status.getPosition().getOffset());
    fields.put("replica-announced", 1);
    fields.put("in-sync", replica.inSync() ? "yes" : "no");
    return fields;
  }

  static Map<String, Object> ofSentinel(GroupView view, Instance sentinel) {
    String flags = (sentinel.down() ? DOWN : "") + "sentinel";
    Map<String, Object> fields = common(view, sentinel.id(), sentinel, flags);
    fields.put("last-hello-message", sentinel.silenceMillis());
    return fields;
  }

  private static Map<String, Object> common(
      GroupView view, String name, Instance instance, String flags) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("name", name);
    fields.put("ip", instance.address().host());
    fields.put("port", instance.address().port());
    fields.put("runid", instance.id());
    fields.put("flags", instance.down() ? flags + ",disconnected" : flags);
    fields.put("last-ok-ping-reply", instance.silenceMillis());
    fields.put("last-ping-reply", instance.silenceMillis());
    fields.put("down-after-milliseconds", view.config().downAfterMillis());
    return fields;
  }
}
