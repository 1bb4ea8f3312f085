package dev.redoubt.protocol.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.ConfigText.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * {@code CONFIG REWRITE}: the least change that makes a config file load as the present settings.
 *
 * <p>The file is read afresh, with its includes. A setting for which it already gives the right
 * value keeps its lines, so units and old names stay as the user wrote them.
 */
public final class ConfigRewrite {
  private final Settings settings;
  private final ConfigText text;

  /**
   * The users, as {@code ACL LIST} shows them, with a char for each byte.
   *
   * @param lineOf gives the line of the user that a directive would make
   */
  public record UserLines(List<String> lines, Function<Directive, String> lineOf) {}

  private ConfigRewrite(Settings settings, ConfigText text) {
    this.settings = settings;
    this.text = text;
  }

  /** Leaves the file as it was if it throws. */
  public static void save(Path file, Settings settings, UserLines users) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    }
    try {
      var text = new ConfigText(file);
      var rewrite = new ConfigRewrite(settings, text);
      settings.catalog().settings().forEach(rewrite::update);
      if (settings.get(CommonSettings.ACLFILE).isEmpty()) {
        rewrite.updateUsers(users);
      }
      byte[] content = text.content().getBytes(ISO_8859_1);
      if (exists) {
        PrivateFile.replaceKeepingAccess(file.toRealPath(), content);
      } else {
        PrivateFile.replace(file, content);
      }
    } catch (StartupException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private <T> void update(Setting<T> setting) {
    List<Entry> old = text.entries(directive -> setting.names().contains(directive.name()));
    T value = settings.toSave(setting);
    if (old.isEmpty() ? !settings.isChosen(setting) : isUpToDate(old, setting, value)) {
      return;
    }
    boolean hasIncluded = old.stream().anyMatch(Entry::isIncluded);
    var lines = new ArrayList<String>();
    if (hasIncluded && setting.type().accumulates()) {
      lines.add(line(setting.name(), List.of("")));
    }
    if (hasIncluded || !isEmpty(setting, value) || !isEmpty(setting, setting.defaultValue())) {
      lines.addAll(linesOf(setting, value));
    }
    if (setting.equals(CommonSettings.DIR)) {
      // The files that later lines name must still be looked for in the old directory.
      old = old.stream().filter(entry -> !text.precedesRelativePath(entry)).toList();
    }
    text.replace(old, lines);
  }

  private <T> boolean isUpToDate(List<Entry> old, Setting<T> setting, T value) {
    Optional<Directive.Source> source = sourceOf(setting);
    if (source.isPresent() && source.equals(old.getLast().directive().source())) {
      return true; // Even if the secret there has been changed for the next start.
    }
    var loader = new Loader(settings.catalog());
    try {
      old.forEach(entry -> loader.apply(entry.directive()));
      T saved = loader.values().get(setting);
      return setting.type().render(saved).equals(setting.type().render(value));
    } catch (StartupException _) {
      return false;
    }
  }

  private <T> List<String> linesOf(Setting<T> setting, T value) {
    return sourceOf(setting)
        .map(source -> List.of(line(setting.name() + "-" + source.kind(), List.of(source.place()))))
        .orElseGet(
            () -> setting.type().lines(value).stream().map(w -> line(setting.name(), w)).toList());
  }

  private Optional<Directive.Source> sourceOf(Setting<?> setting) {
    return SecretSources.canSupply(setting.name())
        ? settings.sourceOf(settings.render(setting))
        : Optional.empty();
  }

  private void updateUsers(UserLines users) throws IOException {
    Map<String, String> lineByName = new LinkedHashMap<>();
    for (String line : users.lines()) {
      if (!Utf8.isWellFormed(line.getBytes(ISO_8859_1))) {
        throw new IOException("a user's name or pattern is not UTF-8, which needs an aclfile");
      }
      lineByName.put(wordsOf(line).get(1), line);
    }
    for (Entry entry : text.entries(directive -> directive.user().isPresent())) {
      Directive directive = entry.directive();
      String line = lineByName.remove(directive.user().orElseThrow());
      if (!entry.isIncluded()) {
        text.replace(List.of(entry), line == null ? List.of() : List.of(userLine(line)));
      } else if (!users.lineOf().apply(directive).equals(line)) {
        throw directive.mistake("this user has changed, and an included file is never rewritten");
      }
    }
    text.replace(List.of(), lineByName.values().stream().map(this::userLine).toList());
  }

  /**
   * The default user goes without a password that is kept elsewhere. It gets it again from {@code
   * requirepass}, whereas its hash would outlast a change of the secret.
   */
  private String userLine(String listed) {
    List<String> words = wordsOf(listed);
    List<String> rules = new ArrayList<>(words.subList(1, words.size()));
    if (rules.getFirst().equals("default") && sourceOf(CommonSettings.REQUIREPASS).isPresent()) {
      String hash =
          "#" + Hashing.sha256().hashString(settings.get(CommonSettings.REQUIREPASS), UTF_8);
      if (rules.stream().filter(rule -> rule.startsWith("#")).toList().equals(List.of(hash))) {
        rules.set(rules.indexOf(hash), "nopass");
      }
    }
    return line("user", rules);
  }

  private static List<String> wordsOf(String listed) {
    return Splitter.on(' ').splitToList(Text.decode(listed.getBytes(ISO_8859_1)));
  }

  private static <T> boolean isEmpty(Setting<T> setting, T value) {
    return setting.type().render(value).isEmpty();
  }

  private static String line(String name, List<String> words) {
    String line =
        Stream.concat(Stream.of(name), words.stream()).map(Words::quote).collect(joining(" "));
    return new String(line.getBytes(UTF_8), ISO_8859_1);
  }
}
