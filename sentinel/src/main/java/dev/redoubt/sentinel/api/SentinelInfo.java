package dev.redoubt.sentinel.api;

import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.session.InfoReport;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.GroupView;
import java.util.Collection;
import java.util.List;

/** A sentinel's {@code INFO}. */
final class SentinelInfo {
  private final InfoReport report;

  SentinelInfo(Settings settings, List<GroupMonitor> groups, Collection<Connection> connections) {
    report = new InfoReport(settings, SessionCommands.MODE);
    report.add(Section.CLIENTS, fields -> fields.put("connected_clients", connections.size()));
    report.add(Section.SENTINEL, fields -> describeGroups(fields, groups));
  }

  String render(List<String> sections) {
    return report.render(sections);
  }

  private static void describeGroups(InfoReport.Fields fields, List<GroupMonitor> groups) {
    fields.put("sentinel_masters", groups.size());
    fields.put("sentinel_tilt", false);
    for (int i = 0; i < groups.size(); i++) {
      GroupView view = groups.get(i).view();
      String health = view.primary().down() ? "sdown" : "ok";
      fields.put(
          "master" + i,
          "name=%s,status=%s,address=%s,slaves=%d,sentinels=%d"
              .formatted(
                  view.config().name(),
                  view.agreedDown() ? "odown" : health,
                  view.primary().address(),
                  view.replicas().size(),
                  view.sentinels().size() + 1));
    }
  }
}
