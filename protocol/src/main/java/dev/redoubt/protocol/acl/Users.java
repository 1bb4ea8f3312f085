package dev.redoubt.protocol.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.ChannelDefault;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Directive;
import dev.redoubt.protocol.config.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A process's users. One thread changes them, and any may look them up. */
public final class Users {
  public static final String DEFAULT = "default";

  private final Settings settings;
  private final User defaultUser = new User(DEFAULT, Rights.everything());
  private final Map<String, User> byName = new ConcurrentSkipListMap<>();
  private final List<BiConsumer<User, Rights>> listeners = new ArrayList<>();
  private final @Nullable AclFile file;
  private Lexicon lexicon = new Lexicon(List.of(), _ -> false);

  /** There is only the default user until {@link #start}. */
  public Users(Settings settings) {
    this.settings = settings;
    String path = settings.get(CommonSettings.ACLFILE);
    file = path.isEmpty() ? null : new AclFile(settings.get(CommonSettings.DIR).resolve(path));
    byName.put(DEFAULT, defaultUser);
    settings.watch(CommonSettings.REQUIREPASS, this::setDefaultPassword);
  }

  /**
   * Reads the {@code user} lines or the {@code aclfile}, once the commands are known.
   *
   * @throws StartupException naming the place of the first mistake
   */
  public void start(Lexicon commands) {
    lexicon = commands;
    List<UserLine> lines = settings.directives("user").stream().map(UserLine::of).toList();
    try {
      if (file != null && !lines.isEmpty()) {
        throw lines.getFirst().mistake("users may be in user lines or in an aclfile, but not both");
      }
      replaceAll(file == null ? lines : file.read());
    } catch (AclException e) {
      throw mistake(e);
    }
  }

  /** {@code listener} gets each changed or deleted user and its former rights, on that thread. */
  public void onChange(BiConsumer<User, Rights> listener) {
    listeners.add(listener);
  }

  public User defaultUser() {
    return defaultUser;
  }

  public @Nullable User named(String name) {
    return byName.get(name);
  }

  /** The {@code user} lines that would make them all. */
  public List<String> lines() {
    return byName.values().stream().map(it -> line(it.name(), it.rights())).toList();
  }

  /**
   * The line among {@link #lines} of the user that a {@code user} directive would make.
   *
   * @throws StartupException if it has a mistake
   */
  public String lineOf(Directive directive) {
    UserLine given = UserLine.of(directive);
    try {
      Rights rights = given.rights(lexicon, allChannels());
      if (given.name().equals(DEFAULT) && rights.needsNoPassword()) {
        rights.setOnlyPassword(settings.get(CommonSettings.REQUIREPASS));
      }
      return line(given.name(), rights);
    } catch (AclException e) {
      throw mistake(e);
    }
  }

  private static String line(String name, Rights rights) {
    return "user " + name + " " + rights;
  }

  private static StartupException mistake(AclException e) {
    return new StartupException(new String(e.problem().getBytes(ISO_8859_1), UTF_8), e);
  }

  Set<String> names() {
    return byName.keySet();
  }

  Lexicon lexicon() {
    return lexicon;
  }

  /** Applies all of the rules or none, making the user if need be. */
  void set(String name, List<String> words) {
    if (!Rules.isOneWord(name)) {
      throw new AclException("Usernames can't contain spaces or null characters");
    }
    if (name.isEmpty()) {
      throw new AclException("Usernames can't be empty");
    }
    List<String> rules = Rules.joinSelectors(words);
    if (!rules.isEmpty() && Rules.isUnclosed(rules.getLast())) {
      String opening = Rules.split(rules.getLast()).getFirst();
      throw new AclException(
          "Unmatched parenthesis in acl selector starting at '" + opening + "'.");
    }
    User user = byName.get(name);
    Rights rights = user == null ? new Rights(allChannels()) : new Rights(user.rights());
    for (String rule : rules) {
      try {
        rights.apply(rule, lexicon, allChannels());
      } catch (RuleException e) {
        throw new AclException("Error in ACL SETUSER modifier '" + rule + "': " + e.getMessage());
      }
    }
    grant(name, rights);
  }

  /** Says how many of them there were. */
  int delete(List<String> names) {
    if (names.contains(DEFAULT)) {
      throw new AclException("The 'default' user cannot be removed");
    }
    int before = byName.size();
    names.forEach(this::remove);
    return before - byName.size();
  }

  void load() {
    replaceAll(file().read());
  }

  void save() {
    file().write(lines());
  }

  private AclFile file() {
    if (file == null) {
      throw new AclException(
          "This Redis instance is not configured to use an ACL file. You may want to specify users"
              + " via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a"
              + " Redis configuration file set) in order to store users in the Redis"
              + " configuration.");
    }
    return file;
  }

  private void replaceAll(List<UserLine> lines) {
    Map<String, Rights> next = new HashMap<>();
    for (UserLine line : lines) {
      if (next.put(line.name(), line.rights(lexicon, allChannels())) != null) {
        throw line.mistake("Duplicate user '" + line.name() + "' found");
      }
    }
    // Redis lets such lines cancel requirepass, and so leaves open what seems to be guarded.
    Rights ofDefault = next.computeIfAbsent(DEFAULT, _ -> Rights.everything());
    if (ofDefault.needsNoPassword()) {
      ofDefault.setOnlyPassword(settings.get(CommonSettings.REQUIREPASS));
    }
    next.forEach(this::grant);
    byName.keySet().stream().filter(name -> !next.containsKey(name)).forEach(this::remove);
  }

  private void setDefaultPassword(String password) {
    var rights = new Rights(defaultUser.rights());
    rights.setOnlyPassword(password);
    grant(DEFAULT, rights);
  }

  private void grant(String name, Rights rights) {
    User user = byName.putIfAbsent(name, new User(name, rights));
    if (user != null) {
      change(user, () -> user.grant(rights));
    }
  }

  private void remove(String name) {
    User user = byName.remove(name);
    if (user != null) {
      change(user, user::delete);
    }
  }

  private void change(User user, Runnable change) {
    Rights before = user.rights();
    change.run();
    listeners.forEach(listener -> listener.accept(user, before));
  }

  private boolean allChannels() {
    return settings.get(CommonSettings.ACL_PUBSUB_DEFAULT) == ChannelDefault.ALLCHANNELS;
  }
}
