package dev.redoubt.sentinel.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.redoubt.protocol.acl.ChannelUse;
import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.KeylessOperation;
import dev.redoubt.protocol.acl.Lexicon;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.sentinel.api.CommandTable.Refusal;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Who may send a sentinel what: by its users' rules, and for orders by protected mode too. */
final class Admission {
  private static final Set<String> BEFORE_AUTH = Set.of("auth", "hello", "quit");

  private static final String ONLY_FROM_LOOPBACK =
      "DENIED This sentinel has no password, so it takes orders only from loopback. Set"
          + " requirepass, or on a trusted network set protected-mode no.";

  /** What clients need in order to find a primary. Anything else is an order. */
  private static final Pattern DISCOVERY =
      Pattern.compile(
          "auth|hello|quit|ping|info|role|p?(un)?subscribe|command(\\|.+)?|.+\\|help|acl\\|whoami"
              + "|client\\|(id|info|getname|setname|setinfo)"
              + "|sentinel\\|(get-master-addr-by-name|masters?|replicas|slaves|sentinels|ckquorum|myid)"
              + "|sentinel\\|(events|failovers)");

  /** Redis's categories, each with the commands that it has. The others are {@code slow}. */
  private static final Map<String, String> CATEGORIES =
      Map.of(
          "fast", "auth|hello|quit|ping|role|publish",
          "connection", "auth|hello|quit|ping|(client|command)\\|.+|command",
          "pubsub", "publish|p?(un)?subscribe",
          "dangerous", "info",
          "admin",
              "role|shutdown|client\\|(list|kill)|sentinel(?!\\|help).*|acl\\|(?!cat|genpass|whoami|help).+");

  private static final Map<String, ChannelUse> CHANNELS =
      Map.of(
          "publish",
          ChannelUse.FIRST,
          "subscribe",
          ChannelUse.ALL,
          "psubscribe",
          ChannelUse.PATTERNS);

  private final Gate gate;
  private final Collection<Session> sessions;
  private final Map<String, Operation> operations = new LinkedHashMap<>();
  private boolean usersChanged;

  /** Reads the users, and so needs a complete table. */
  Admission(Gate gate, CommandTable table, Collection<Session> sessions) {
    this.gate = gate;
    this.sessions = sessions;
    table.names().forEach(name -> operations.put(name, describe(requireNonNull(table.get(name)))));
    gate.users().start(new Lexicon(operations.values(), Admission::isOnlyInRedis));
    gate.users().onChange((_, _) -> usersChanged = true);
  }

  /** Throws a {@link Refusal} unless the request may run. */
  void check(Session session, CommandTable.Command command, Args args) {
    Operation operation = requireNonNull(operations.get(command.name()));
    if (session.identity.mustSignIn() && !operation.isOpen()) {
      throw new Refusal(Gate.NO_AUTH);
    }
    User user = session.identity.user();
    Denial denial = user.rights().check(operation, args, 0);
    if (denial != null) {
      gate.denials().add(denial, DenialLog.Context.TOPLEVEL, user.name(), session.describe());
      throw new Refusal("NOPERM " + denial.message(user));
    }
    if (!session.identity.isTrustedAt(session.peer())
        && !DISCOVERY.matcher(command.name()).matches()) {
      throw new Refusal(user.rights().isOpen() ? ONLY_FROM_LOOPBACK : Gate.NO_AUTH);
    }
  }

  /** Closes the clients whose user the last command deleted, or deprived of a subscription. */
  void review(Session sender) {
    if (usersChanged) {
      usersChanged = false;
      for (Session session : List.copyOf(sessions)) {
        User user = session.identity.user();
        if (user.isDeleted() || !session.subscriptions.areWithin(user.rights())) {
          session.dismiss(sender);
        }
      }
    }
  }

  private static Operation describe(CommandTable.Command command) {
    String name = command.name();
    Set<String> categories = new HashSet<>(Maps.filterValues(CATEGORIES, name::matches).keySet());
    if (categories.contains("admin")) {
      categories.add("dangerous");
    }
    if (!categories.contains("fast")) {
      categories.add("slow");
    }
    return new KeylessOperation(
        name,
        command.arity(),
        categories,
        BEFORE_AUTH.contains(name),
        CHANNELS.getOrDefault(name, ChannelUse.NONE));
  }

  private static boolean isOnlyInRedis(String name) {
    return name.matches(
        "reset|ssubscribe|sunsubscribe|sentinel\\|(debug|simulate-failure)"
            + "|command\\|(docs|getkeys|getkeysandflags)"
            + "|client\\|(caching|getredir|no-evict|no-touch|(un)?pause|reply|tracking(info)?|unblock)");
  }
}
