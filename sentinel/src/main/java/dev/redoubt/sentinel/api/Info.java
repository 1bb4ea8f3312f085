package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.control.ControlServer;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.GroupView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** A sentinel's {@code INFO}. */
final class Info {
  /** The release whose behaviour clients may count on. */
  static final String REDIS_VERSION = "8.8.0";

  private static final Set<String> EVERY_SECTION = Set.of("all", "default", "everything");

  private final long startedNanos = System.nanoTime();
  private final Settings settings;
  private final List<GroupMonitor> groups;
  private final Collection<Connection> connections;

  Info(Settings settings, List<GroupMonitor> groups, Collection<Connection> connections) {
    this.settings = settings;
    this.groups = groups;
    this.connections = connections;
  }

  String render(List<String> sections) {
    var text = new StringJoiner("\r\n");
    if (isWanted("server", sections)) {
      text.add(section("Server", server()));
    }
    if (isWanted("clients", sections)) {
      text.add(section("Clients", List.of("connected_clients:" + connections.size())));
    }
    if (isWanted("sentinel", sections)) {
      text.add(section("Sentinel", sentinel()));
    }
    return text.toString();
  }

  private static boolean isWanted(String section, List<String> asked) {
    return asked.isEmpty()
        || asked.stream()
            .map(Ascii::toLowerCase)
            .anyMatch(s -> s.equals(section) || EVERY_SECTION.contains(s));
  }

  private static String section(String title, List<String> lines) {
    return "# " + title + "\r\n" + String.join("\r\n", lines) + "\r\n";
  }

  private List<String> server() {
    return List.of(
        "redis_version:" + REDIS_VERSION,
        "redis_mode:sentinel",
        "process_id:" + ProcessHandle.current().pid(),
        "tcp_port:" + settings.get(CommonSettings.PORT),
        ControlServer.INFO_FIELD + ":" + settings.get(CommonSettings.CONTROL_PORT),
        "uptime_in_seconds:" + Duration.ofNanos(System.nanoTime() - startedNanos).toSeconds());
  }

  private List<String> sentinel() {
    var lines = new ArrayList<>(List.of("sentinel_masters:" + groups.size(), "sentinel_tilt:0"));
    for (int i = 0; i < groups.size(); i++) {
      GroupView view = groups.get(i).view();
      String health = view.primary().down() ? "sdown" : "ok";
      lines.add(
          "master%d:name=%s,status=%s,address=%s,slaves=%d,sentinels=%d"
              .formatted(
                  i,
                  view.config().name(),
                  view.agreedDown() ? "odown" : health,
                  view.primary().address(),
                  view.replicas().size(),
                  view.sentinels().size() + 1));
    }
    return lines;
  }
}
