package dev.redoubt.protocol.config;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.redoubt.protocol.StartupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The values of one process's settings. Any thread may read them, without a lock. Code on the
 * request path {@linkplain #watch watches} a setting into a field instead.
 */
public final class Settings implements Values {
  private static final Logger LOG = LoggerFactory.getLogger(Settings.class);
  private static final Set<String> RAW_NAMES = Set.of("user", CommandNames.DIRECTIVE);

  private final Catalog catalog;
  private final Optional<Path> file;
  private final List<Directive> rawDirectives = new ArrayList<>();
  private final List<String> ignored;
  private final ListMultimap<Setting<?>, Runnable> watchers = ArrayListMultimap.create();
  private final Map<Setting<?>, Vetter> vetters = new HashMap<>();
  private final Map<Setting<?>, Directive> givenBy;
  private final GivenValues valuesAtStart;
  private final Map<String, Directive.Source> sourcesOfSecrets = new HashMap<>();
  private volatile GivenValues values;

  /** Judges values that are good or bad only together, or that name files. */
  public interface Vetter {
    /**
     * Returns what to run if the change is made, just before the values are published.
     *
     * @throws IllegalArgumentException with the reason, to refuse the whole change
     */
    Runnable vet(Values proposed);
  }

  /** One pair of a {@code CONFIG SET}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Change(String name, byte[] value) {}

  /** A change with its name in lower case, and with no setting if it is one that has no effect. */
  private record Named(Change change, String name, @Nullable Setting<?> setting) {}

  /**
   * Reads {@code [FILE] [--name value]...}.
   *
   * @param defaults what applies before anything that the user wrote
   * @param rawNames the directives, besides {@code user} and {@code rename-command}, that are kept
   *     for {@link #directives}
   */
  Settings(
      Catalog catalog, List<Directive> defaults, Set<String> rawNames, List<String> arguments) {
    Arguments given = Arguments.read(arguments);
    var loader = new Loader(catalog);
    defaults.forEach(loader::apply);
    for (Directive directive : given.directives()) {
      directive.source().ifPresent(at -> sourcesOfSecrets.put(directive.words().getLast(), at));
      if (directive.isOption() && directive.user().isPresent()) {
        rawDirectives.removeIf(line -> !line.isOption() && line.user().equals(directive.user()));
      }
      if (RAW_NAMES.contains(directive.name()) || rawNames.contains(directive.name())) {
        rawDirectives.add(directive);
      } else {
        loader.apply(directive);
      }
    }
    this.catalog = catalog;
    this.file = given.file().map(Path::toAbsolutePath);
    this.ignored = loader.ignored();
    this.givenBy = loader.lastGiven();
    this.valuesAtStart = loader.values();
    this.values = valuesAtStart;
  }

  /**
   * Reads {@code [FILE] [--name value]...}.
   *
   * @throws StartupException naming the place of the first mistake
   */
  public static Settings load(Catalog catalog, List<String> arguments) {
    return new Settings(catalog, List.of(), Set.of(), arguments);
  }

  @Override
  public <T> T get(Setting<T> setting) {
    return values.get(setting);
  }

  /** Whether the user or the process has set it, if only to its default. */
  public boolean isGiven(Setting<?> setting) {
    return values.has(setting);
  }

  /** Calls {@code watcher} now, and after each change on the thread that makes the change. */
  public synchronized <T> void watch(Setting<T> setting, Consumer<? super T> watcher) {
    watchers.put(setting, () -> watcher.accept(get(setting)));
    watcher.accept(get(setting));
  }

  /** Asks {@code vetter} once about each {@link #change} to any of these settings. */
  public synchronized void vet(List<Setting<?>> settings, Vetter vetter) {
    settings.forEach(setting -> vetters.put(setting, vetter));
  }

  /** Records a value that the process itself arrived at, whether or not clients may change it. */
  public synchronized <T> void set(Setting<T> setting, T value) {
    var next = values.copy();
    next.put(setting, value);
    publish(next, List.of(setting));
  }

  /**
   * Makes all the changes of a {@code CONFIG SET}, or none.
   *
   * @throws SettingException if any of them is refused
   */
  public void change(List<Change> changes) {
    change(changes, false);
  }

  /** As {@link #change(List)}, for a client that may be trusted with protected settings. */
  public synchronized void change(List<Change> changes, boolean evenProtected) {
    var named = new ArrayList<Named>();
    var changed = new ArrayList<Setting<?>>();
    for (Change change : changes) {
      Named next = named(change, evenProtected);
      for (Named earlier : named) {
        if (earlier.name.equals(next.name)) {
          throw SettingException.refused(change.name(), "duplicate parameter");
        }
      }
      named.add(next);
    }
    var draft = values.copy();
    for (Named each : named) {
      if (each.setting != null) {
        apply(draft, each.setting, each.name, each.change.value());
        if (!changed.contains(each.setting)) {
          changed.add(each.setting);
        }
      }
    }
    for (Runnable approval : vetted(draft, changed)) {
      approval.run();
    }
    publish(draft, changed);
    for (Named each : named) {
      if (each.setting == null) {
        LOG.info("CONFIG SET {} has no effect in Redoubt", each.name);
      }
    }
  }

  private Named named(Change change, boolean evenProtected) {
    String name = Ascii.toLowerCase(change.name());
    Setting<?> setting = catalog.find(name).orElse(null);
    if (setting == null && !RedisSettings.ignored().contains(name)) {
      throw SettingException.unknown(change.name());
    }
    if (setting != null
        && setting.access() != Setting.Access.MUTABLE
        && !(evenProtected && setting.access() == Setting.Access.PROTECTED)) {
      String access = Ascii.toLowerCase(setting.access().name());
      String hint =
          setting.access() == Setting.Access.PROTECTED ? " (see enable-protected-configs)" : "";
      throw SettingException.refused(change.name(), "can't set " + access + " config" + hint);
    }
    return new Named(change, name, setting);
  }

  /** Returns the value as {@code CONFIG GET} shows it. */
  public <T> String render(Setting<T> setting) {
    return setting.type().render(get(setting));
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Returns the config file that the process was started with, as an absolute path. */
  public Optional<Path> file() {
    return file;
  }

  /** Returns the directives of this name, in order, that were left for the process to parse. */
  public List<Directive> directives(String name) {
    return rawDirectives.stream().filter(directive -> directive.name().equals(name)).toList();
  }

  /** Returns the names of the settings that were given at start-up but have no effect. */
  public List<String> ignored() {
    return ignored;
  }

  /** Returns an error that points the user at the place where a setting was given. */
  public StartupException mistake(Setting<?> setting, String problem) {
    Directive directive = givenBy.get(setting);
    String message = setting.name() + ": " + problem;
    return directive == null ? new StartupException(message) : directive.mistake(message);
  }

  /** Whether a config file should mention it. */
  boolean isChosen(Setting<?> setting) {
    return valuesToSave(setting).has(setting);
  }

  <T> T toSave(Setting<T> setting) {
    return valuesToSave(setting).get(setting);
  }

  /** Says where a value was read from at start-up, if it was a file or a variable. */
  Optional<Directive.Source> sourceOf(String secret) {
    return Optional.ofNullable(sourcesOfSecrets.get(secret));
  }

  private GivenValues valuesToSave(Setting<?> setting) {
    return setting.isSettledAtStart() ? valuesAtStart : values;
  }

  private static void apply(GivenValues draft, Setting<?> setting, String name, byte[] value) {
    try {
      draft.parse(setting, GivenValues.wordsFor(setting, List.of(Text.decode(value))));
    } catch (IllegalArgumentException e) {
      throw SettingException.refused(name, String.valueOf(e.getMessage()));
    }
    Optional<String> objection = draft.objectionTo(setting);
    if (objection.isPresent()) {
      throw SettingException.refused(name, objection.get());
    }
  }

  private Collection<Runnable> vetted(GivenValues draft, Collection<Setting<?>> changed) {
    var approvals = new LinkedHashMap<Vetter, Runnable>();
    for (Setting<?> setting : changed) {
      Vetter vetter = vetters.get(setting);
      try {
        if (vetter != null) {
          approvals.computeIfAbsent(vetter, _ -> vetter.vet(draft));
        }
      } catch (IllegalArgumentException e) {
        throw SettingException.refused(setting.name(), String.valueOf(e.getMessage()));
      }
    }
    return approvals.values();
  }

  private void publish(GivenValues next, List<Setting<?>> changed) {
    values = next;
    for (Setting<?> setting : changed) {
      List.copyOf(watchers.get(setting)).forEach(Runnable::run);
    }
  }
}
