package dev.redoubt.sentinel.scripts;

import com.google.common.base.Splitter;
import dev.redoubt.sentinel.config.Option;
import dev.redoubt.sentinel.config.SentinelConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Calls one group's scripts for its events, with the arguments that Redis Sentinel gives them. */
public final class ScriptHooks {
  /** What Redis logs below the level of a warning, and so keeps from the notification script. */
  private static final Set<String> ROUTINE =
      Set.of("+slave", "+sentinel", "+slave-reconf-sent", "+slave-reconf-done");

  private final String group;
  private final SentinelConfig config;
  private final ScriptQueue queue;
  private boolean ledFailover;
  private boolean failoverEnded;

  public ScriptHooks(String group, SentinelConfig config, ScriptQueue queue) {
    this.group = group;
    this.config = config;
    this.queue = queue;
  }

  public void onEvent(String event, String payload) {
    switch (event) {
      case "+try-failover" -> ledFailover = true;
      case "+failover-end" -> failoverEnded = true;
      case "+switch-master" -> {
        // A sentinel also switches from its monitor line as it starts, which is no news.
        if (!failoverEnded) {
          return;
        }
        reconfigureClients(Splitter.on(' ').splitToList(payload));
      }
      default -> {}
    }
    if (!ROUTINE.contains(event)) {
      run(Option.NOTIFICATION_SCRIPT, List.of(event, payload));
    }
  }

  private void reconfigureClients(List<String> nameFromAndTo) {
    var arguments = new ArrayList<>(nameFromAndTo);
    arguments.addAll(1, List.of(ledFailover ? "leader" : "observer", "start"));
    run(Option.CLIENT_RECONFIG_SCRIPT, arguments);
    ledFailover = false;
    failoverEnded = false;
  }

  private void run(Option script, List<String> arguments) {
    String path = config.get(group, script);
    if (!path.isEmpty()) {
      var command = new ArrayList<>(arguments);
      command.addFirst(config.scriptFile(path).toString());
      queue.add(command);
    }
  }
}
