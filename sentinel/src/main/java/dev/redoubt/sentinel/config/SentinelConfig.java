package dev.redoubt.sentinel.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Directive;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The {@code sentinel ...} lines that a process was started with. */
public final class SentinelConfig {
  /** Redis's tuning for a failover that works differently here, and the state that it writes. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "announce-hostnames",
          "config-epoch",
          "current-epoch",
          "deny-scripts-reconfig",
          "failover-timeout",
          "known-replica",
          "known-sentinel",
          "known-slave",
          "leader-epoch",
          "master-reboot-down-after-period",
          "myid",
          "parallel-syncs",
          "resolve-hostnames");

  /** Events and {@code INFO} separate their fields with spaces and line ends. */
  private static final CharMatcher SEPARATORS =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  private final Map<String, GroupConfig> groups = new LinkedHashMap<>();
  private final SortedSet<String> ignored = new TreeSet<>();
  private String peerPassword;
  private String announcedHost = "";
  private int announcedPort;

  /**
   * Reads the lines.
   *
   * @throws dev.redoubt.protocol.StartupException naming the place of the first mistake
   */
  public SentinelConfig(Settings settings) {
    peerPassword = settings.get(CommonSettings.REQUIREPASS);
    // Redis lets a group's settings come before its monitor line.
    List<Directive> lines = settings.directives("sentinel");
    lines.stream().filter(line -> option(line).equals("monitor")).forEach(this::monitor);
    lines.stream().filter(line -> !option(line).equals("monitor")).forEach(this::apply);
  }

  public List<GroupConfig> groups() {
    return List.copyOf(groups.values());
  }

  /** Returns the password of the other sentinels, or an empty one. */
  public String peerPassword() {
    return peerPassword;
  }

  /** Returns where others reach this sentinel. An empty host leaves that to the nodes to see. */
  public Endpoint announced(int clientPort) {
    return new Endpoint(announcedHost, announcedPort == 0 ? clientPort : announcedPort);
  }

  /** Returns the options that were given but have no effect. */
  public List<String> ignored() {
    return List.copyOf(ignored);
  }

  private void monitor(Directive line) {
    List<String> words = arguments(line, "NAME", "HOST", "PORT", "QUORUM");
    String name = oneWord(line, "name", words.get(0));
    var entry =
        new Endpoint(
            oneWord(line, "host", words.get(1)),
            number(line, "port", words.get(2), 1, Types.MAX_PORT));
    int quorum = number(line, "quorum", words.get(3), 1, Integer.MAX_VALUE);
    var group = new GroupConfig(name, entry, quorum, GroupConfig.DEFAULT_DOWN_AFTER_MILLIS, "");
    if (groups.putIfAbsent(name, group) != null) {
      throw line.mistake("sentinel monitor: '" + name + "' is monitored twice");
    }
  }

  private void apply(Directive line) {
    String option = option(line);
    switch (option) {
      case "auth-pass" -> {
        List<String> words = arguments(line, "NAME", "PASSWORD");
        update(group(line, words.get(0)).withPassword(words.get(1)));
      }
      case "down-after-milliseconds" -> {
        List<String> words = arguments(line, "NAME", "MILLISECONDS");
        int millis = number(line, "time", words.get(1), 1, Integer.MAX_VALUE);
        update(group(line, words.get(0)).withDownAfter(millis));
      }
      case "sentinel-pass" -> peerPassword = arguments(line, "PASSWORD").getFirst();
      case "announce-ip" ->
          announcedHost = oneWord(line, "host", arguments(line, "HOST").getFirst());
      case "announce-port" ->
          announcedPort =
              number(line, "port", arguments(line, "PORT").getFirst(), 0, Types.MAX_PORT);
      default -> {
        if (!WITHOUT_EFFECT.contains(option)) {
          throw line.mistake("unknown or unsupported option 'sentinel " + option + "'");
        }
        ignored.add(option);
      }
    }
  }

  private GroupConfig group(Directive line, String name) {
    GroupConfig group = groups.get(name);
    if (group == null) {
      throw line.mistake("there is no 'sentinel monitor " + name + "' line");
    }
    return group;
  }

  private void update(GroupConfig group) {
    groups.put(group.name(), group);
  }

  private static String option(Directive line) {
    return line.words().isEmpty() ? "" : Ascii.toLowerCase(line.words().getFirst());
  }

  private static List<String> arguments(Directive line, String... expected) {
    if (line.words().size() != 1 + expected.length) {
      throw line.mistake(
          "expected 'sentinel " + option(line) + " " + String.join(" ", expected) + "'");
    }
    return line.words().subList(1, line.words().size());
  }

  private static String oneWord(Directive line, String what, String word) {
    if (word.isEmpty() || SEPARATORS.matchesAnyOf(word)) {
      throw line.mistake("sentinel " + option(line) + ": the " + what + " must be one word");
    }
    return word;
  }

  private static int number(Directive line, String what, String word, int min, int max) {
    Integer number = Ints.tryParse(word);
    if (number == null || number < min || number > max) {
      throw line.mistake(
          "sentinel %s: the %s must be a number from %d to %d, not '%s'"
              .formatted(option(line), what, min, max, word));
    }
    return number;
  }
}
