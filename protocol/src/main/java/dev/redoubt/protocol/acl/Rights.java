package dev.redoubt.protocol.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that a user's rules add up to: whether it is on, its passwords, and its selectors, of which
 * the first holds the rules that stood outside parentheses. It is changed only before it is given
 * to a {@link User}.
 */
public final class Rights {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  private final Set<HashCode> passwords = new LinkedHashSet<>();
  private final List<Selector> selectors = new ArrayList<>();
  private boolean enabled;
  private boolean needsNoPassword;

  /** Only shown, since payloads are always checked. */
  private String sanitizing = "sanitize-payload";

  /** Those of a new user, who is off and may do nothing. */
  Rights(boolean allChannels) {
    selectors.add(Selector.blank(allChannels));
  }

  Rights(Rights original) {
    passwords.addAll(original.passwords);
    original.selectors.forEach(selector -> selectors.add(selector.copy()));
    enabled = original.enabled;
    needsNoPassword = original.needsNoPassword;
    sanitizing = original.sanitizing;
  }

  /** Those of the default user until it is changed. */
  static Rights everything() {
    var rights = new Rights(true);
    rights.enabled = true;
    rights.needsNoPassword = true;
    rights.selectors.getFirst().keys().reset(true);
    rights.selectors.getFirst().commands().reset(true);
    return rights;
  }

  public static HashCode hash(byte[] password) {
    return Hashing.sha256().hashBytes(password);
  }

  /** Whether anybody may sign in as this user. */
  public boolean isOpen() {
    return enabled && needsNoPassword;
  }

  /** Takes the same time whichever of the passwords it is, and however near a guess comes. */
  public boolean accepts(HashCode hash) {
    boolean known = needsNoPassword;
    for (HashCode password : passwords) {
      known |= MessageDigest.isEqual(password.asBytes(), hash.asBytes());
    }
    return known && enabled;
  }

  public boolean isEnabled() {
    return enabled;
  }

  public boolean needsNoPassword() {
    return needsNoPassword;
  }

  /** Null if the request, whose name is at {@code nameAt}, is allowed. Its arity must be right. */
  public @Nullable Denial check(Operation operation, Args args, int nameAt) {
    long furthest = 0;
    for (int i = 0; i < selectors.size() && furthest != Selector.ALLOWED; i++) {
      furthest = Math.max(furthest, selectors.get(i).progress(operation, args, nameAt));
    }
    return furthest == Selector.ALLOWED ? null : Denial.at(furthest, operation, args);
  }

  /** Whether the request is allowed together with reading keys that it does not name. */
  public boolean mayReadAnyKey(Operation operation, Args args) {
    return any(
        it -> it.keys().allowsReadingAll() && it.progress(operation, args, 0) == Selector.ALLOWED);
  }

  public boolean mayRun(Operation operation) {
    return any(selector -> selector.commands().allows(operation));
  }

  public boolean mayRead(Slice key) {
    return any(selector -> selector.keys().allows(key, true, false));
  }

  public boolean mayHear(String name, boolean isPattern) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(ValueLayout.JAVA_BYTE, name.getBytes(ISO_8859_1)).address();
      return mayHear(new Slice().set(address, name.length()), isPattern);
    }
  }

  public boolean mayHear(Slice name, boolean isPattern) {
    return any(selector -> selector.channels().allows(name, isPattern));
  }

  /** If so, whatever {@code other} may hear, so may this. */
  public boolean hasChannelsOf(Rights other) {
    return !other.any(theirs -> !any(own -> own.channels().includes(theirs.channels())));
  }

  boolean allowsAll() {
    return any(Selector::allowsAll);
  }

  private boolean any(Predicate<Selector> test) {
    for (Selector selector : selectors) {
      if (test.test(selector)) {
        return true;
      }
    }
    return false;
  }

  /** {@code allChannels} is what {@code acl-pubsub-default} gives a new selector. */
  void apply(String rule, Lexicon lexicon, boolean allChannels) {
    String lower = Ascii.toLowerCase(rule);
    switch (lower) {
      case "" -> {}
      case "on", "off" -> enabled = lower.equals("on");
      case "sanitize-payload", "skip-sanitize-payload" -> sanitizing = lower;
      case "nopass", "resetpass" -> clearPasswords(lower.equals("nopass"));
      case "clearselectors" -> selectors.subList(1, selectors.size()).clear();
      case "reset" -> {
        List.of("off", "resetpass", "sanitize-payload", "clearselectors")
            .forEach(part -> apply(part, lexicon, allChannels));
        selectors.set(0, Selector.blank(allChannels));
      }
      default -> applyByInitial(rule, lexicon, allChannels);
    }
  }

  /** As {@code requirepass} does: an empty one is none. */
  void setOnlyPassword(String password) {
    clearPasswords(password.isEmpty());
    if (!password.isEmpty()) {
      passwords.add(hash(password.getBytes(UTF_8)));
    }
  }

  private void clearPasswords(boolean needsNone) {
    passwords.clear();
    needsNoPassword = needsNone;
  }

  private void applyByInitial(String rule, Lexicon lexicon, boolean allChannels) {
    if (rule.startsWith(">") || rule.startsWith("#")) {
      passwords.add(hashIn(rule));
      needsNoPassword = false;
    } else if (rule.startsWith("<") || rule.startsWith("!")) {
      if (!passwords.remove(hashIn(rule))) {
        throw new RuleException(
            "The password you are trying to remove from the user does not exist");
      }
    } else if (rule.startsWith("(") && rule.endsWith(")")) {
      Selector selector = Selector.blank(allChannels);
      Rules.split(rule.substring(1, rule.length() - 1))
          .forEach(part -> selector.apply(part, lexicon));
      selectors.add(selector);
    } else {
      selectors.getFirst().apply(rule, lexicon);
    }
  }

  private static HashCode hashIn(String rule) {
    String text = rule.substring(1);
    if (rule.startsWith(">") || rule.startsWith("<")) {
      return hash(text.getBytes(ISO_8859_1));
    }
    if (!HASH.matcher(text).matches()) {
      throw new RuleException(
          "The password hash must be exactly 64 characters and contain only lowercase hexadecimal"
              + " characters");
    }
    return HashCode.fromString(text);
  }

  List<String> flags() {
    String state = enabled ? "on" : "off";
    return needsNoPassword ? List.of(state, "nopass", sanitizing) : List.of(state, sanitizing);
  }

  List<String> passwordHashes() {
    return passwords.stream().map(HashCode::toString).toList();
  }

  List<Selector> selectors() {
    return selectors;
  }

  /** As rules that would make it, with the passwords hashed. */
  @Override
  public String toString() {
    List<String> rules = new ArrayList<>(flags());
    passwordHashes().forEach(hash -> rules.add("#" + hash));
    rules.add(selectors.getFirst().toString());
    selectors.stream().skip(1).forEach(selector -> rules.add("(" + selector + ")"));
    return String.join(" ", rules);
  }
}
