package dev.redoubt.sentinel.config;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Directive;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.Spelling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Reads the {@code sentinel ...} lines that a process was started with. */
final class ConfigLines {
  /** State that Redis writes into the file, and the names of commands that are never sent. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of("config-epoch", "current-epoch", "known-sentinel", "leader-epoch", "rename-command");

  /** Without these a sentinel cannot find a node's control port. */
  private static final Set<String> NEEDED = Set.of("auth", "info");

  private static final Map<String, String> OTHER_NAMES =
      Map.of(
          "known-slave", "known-replica",
          "primary-reboot-down-after-period", "master-reboot-down-after-period");

  private final Map<Key, String> values = new LinkedHashMap<>();
  private final Set<String> ignored = new TreeSet<>();

  /**
   * Reads the lines.
   *
   * @throws StartupException naming the place of the first mistake
   */
  ConfigLines(Settings settings) {
    values.put(new Key(Key.NO_GROUP, Option.LOGLEVEL), settings.render(CommonSettings.LOGLEVEL));
    // Redis lets a group's options come before its monitor line.
    List<Directive> lines = settings.directives("sentinel");
    lines.stream().filter(ConfigLines::isMonitor).forEach(line -> read(line, this::monitor));
    lines.stream().filter(line -> !isMonitor(line)).forEach(line -> read(line, this::apply));
  }

  Map<Key, String> values() {
    return values;
  }

  /** Returns the options that were given but have no effect. */
  Set<String> ignored() {
    return ignored;
  }

  private static void read(Directive line, Consumer<Directive> reader) {
    try {
      reader.accept(line);
    } catch (IllegalArgumentException e) {
      throw line.mistake("sentinel " + name(line) + ": " + e.getMessage());
    }
  }

  private void monitor(Directive line) {
    List<String> words = arguments(line, "NAME", "HOST", "PORT", "QUORUM");
    var key = new Key(Values.oneWord("name", words.getFirst()), Option.MONITOR);
    if (values.put(key, MonitorLine.parse(words.subList(1, 4)).toString()) != null) {
      throw new IllegalArgumentException("'" + key.group() + "' is monitored twice");
    }
  }

  private void apply(Directive line) {
    String name = name(line);
    if (name.equals("rename-command")
        && NEEDED.contains(Ascii.toLowerCase(arguments(line, "NAME", "COMMAND", "NEW").get(1)))) {
      throw new IllegalArgumentException("nodes must keep INFO and AUTH under these names");
    }
    if (WITHOUT_EFFECT.contains(name)) {
      ignored.add("sentinel " + name);
      return;
    }
    Option option =
        Option.named(OTHER_NAMES.getOrDefault(name, name)).orElseThrow(() -> unknown(line));
    switch (option.scope()) {
      case MEMBERS -> {
        List<String> words = arguments(line, "NAME", "HOST", "PORT");
        String replica = Values.words(Values.endpoint(words.get(1), words.get(2)));
        values.merge(key(line, words.get(0), option), replica, (a, b) -> a + " " + b);
      }
      case GROUP -> {
        List<String> words = arguments(line, "NAME", "VALUE");
        values.put(key(line, words.get(0), option), option.check(words.get(1)));
      }
      case SENTINEL, STARTUP ->
          values.put(
              new Key(Key.NO_GROUP, option), option.check(arguments(line, "VALUE").getFirst()));
    }
  }

  private Key key(Directive line, String group, Option option) {
    var key = new Key(group, option);
    if (!values.containsKey(key.monitor())) {
      // The name and the password may have been swapped.
      String shown = option.isSecret() ? "NAME" : group;
      List<String> groups =
          values.keySet().stream().map(Key::group).filter(g -> !g.isEmpty()).toList();
      throw line.mistake(
          "there is no 'sentinel monitor " + shown + "' line" + Spelling.suggestion(group, groups));
    }
    return key;
  }

  private static StartupException unknown(Directive line) {
    // What follows the name, as in auth-pass=x, may be a password.
    String name = name(line).replaceFirst("(?s)([^\\w-]).+", "$1...");
    List<String> names = Arrays.stream(Option.values()).map(Option::toString).toList();
    return line.mistake(
        "unknown or unsupported option 'sentinel " + name + "'" + Spelling.suggestion(name, names));
  }

  private static boolean isMonitor(Directive line) {
    return name(line).equals("monitor");
  }

  private static String name(Directive line) {
    return line.words().isEmpty() ? "" : Ascii.toLowerCase(line.words().getFirst());
  }

  private static List<String> arguments(Directive line, String... expected) {
    if (line.words().size() != 1 + expected.length) {
      throw line.mistake(
          "expected 'sentinel " + name(line) + " " + String.join(" ", expected) + "'");
    }
    return line.words().subList(1, line.words().size());
  }
}
