package dev.redoubt.sentinel.api;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Types;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import dev.redoubt.sentinel.config.MonitorLine;
import dev.redoubt.sentinel.config.Option;
import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.sentinel.net.GroupDriver;
import dev.redoubt.sentinel.net.Groups;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The subcommands of {@code SENTINEL} that change which groups are watched, and how. */
final class GroupCommands {
  private final Groups groups;
  private final SentinelConfig config;

  GroupCommands(Groups groups, SentinelConfig config) {
    this.groups = groups;
    this.config = config;
  }

  void addTo(CommandTable table) {
    table.add("sentinel|monitor", 6, this::monitor);
    table.add("sentinel|remove", 3, this::remove);
    table.add("sentinel|set", -5, this::set);
    table.add("sentinel|reset", 3, this::reset);
  }

  /** Returns the group that a subcommand names. */
  static GroupDriver named(Groups groups, Args args) {
    GroupDriver group = groups.find(args.get(2).toString());
    if (group == null) {
      throw new Refusal("ERR No such master with that name");
    }
    return group;
  }

  private void monitor(Session session, Args args) {
    List<String> words = CommandTable.texts(args, 2);
    Integer quorum = Ints.tryParse(words.get(3));
    Integer port = Ints.tryParse(words.get(2));
    if (quorum == null || port == null) {
      throw new Refusal(quorum == null ? "ERR Invalid quorum" : "ERR Invalid port");
    }
    if (quorum < 1) {
      throw new Refusal("ERR Quorum must be 1 or greater.");
    }
    if (port < 1 || port > Types.MAX_PORT) {
      throw new Refusal("ERR Invalid port number.");
    }
    if (groups.find(words.getFirst()) != null) {
      throw new Refusal("ERR Duplicate master name.");
    }
    try {
      groups.monitor(words.getFirst(), MonitorLine.parse(words.subList(1, 4)));
    } catch (IllegalArgumentException | StartupException e) {
      throw new Refusal("ERR " + e.getMessage());
    }
    session.reply.ok();
  }

  private void remove(Session session, Args args) {
    groups.remove(named(groups, args));
    session.reply.ok();
  }

  private void reset(Session session, Args args) {
    List<GroupDriver> matching =
        groups.all().stream()
            .filter(group -> Patterns.matches(args.get(2).toBytes(), group.name()))
            .toList();
    matching.forEach(GroupDriver::reset);
    session.reply.integer(matching.size());
  }

  /** Makes all the changes or none, where Redis keeps those before a mistake. */
  private void set(Session session, Args args) {
    GroupDriver group = named(groups, args);
    List<String> words = CommandTable.texts(args, 3);
    var changes = new EnumMap<Option, String>(Option.class);
    var announcements = new ArrayList<String>();
    int at = 0;
    while (at < words.size()) {
      String name = words.get(at++);
      // The commands that a Redis sentinel renames are never sent to a node.
      int values = Ascii.equalsIgnoreCase(name, "rename-command") ? 2 : 1;
      if (at + values > words.size()) {
        throw unknownOption(name);
      }
      if (values == 1) {
        announcements.add(change(group, name, words.get(at), changes));
      }
      at += values;
    }
    groups.set(group, changes);
    announcements.forEach(change -> group.publishAboutPrimary("+set", " " + change));
    session.reply.ok();
  }

  /** Adds one change, and returns it as an event may show it. */
  private String change(GroupDriver group, String name, String value, Map<Option, String> changes) {
    try {
      if (Ascii.equalsIgnoreCase(name, "quorum")) {
        MonitorLine line = config.monitorLine(group.name()).withQuorum(value);
        changes.put(Option.MONITOR, line.toString());
        return "quorum " + line.quorum();
      }
      Option option =
          Option.named(name)
              .filter(found -> found.scope() == Option.Scope.GROUP)
              .orElseThrow(() -> unknownOption(name));
      if (option.isScript()) {
        checkScript(option, value);
      }
      changes.put(option, option.check(value));
      return option + " " + (option.isSecret() ? "******" : value);
    } catch (IllegalArgumentException e) {
      throw new Refusal("ERR Invalid argument '%s' for SENTINEL SET '%s'".formatted(value, name));
    }
  }

  private void checkScript(Option option, String path) {
    if (config.isOn(Option.DENY_SCRIPTS_RECONFIG)) {
      throw new Refusal(
          "ERR Reconfiguration of scripts path is denied for security reasons. Check the"
              + " deny-scripts-reconfig configuration directive in your Sentinel configuration");
    }
    if (!config.isRunnable(path)) {
      String kind =
          option == Option.NOTIFICATION_SCRIPT ? "Notification" : "Client reconfiguration";
      throw new Refusal("ERR " + kind + " script seems non existing or non executable");
    }
  }

  private static Refusal unknownOption(String name) {
    return new Refusal("ERR Unknown option or number of arguments for SENTINEL SET '" + name + "'");
  }
}
