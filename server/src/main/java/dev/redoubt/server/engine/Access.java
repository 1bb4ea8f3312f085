package dev.redoubt.server.engine;

import static java.util.Objects.requireNonNull;

import dev.redoubt.protocol.acl.Denial;
import dev.redoubt.protocol.acl.DenialLog;
import dev.redoubt.protocol.acl.Lexicon;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.OutOfScope;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds the node's clients to their users' rights. */
public final class Access {
  private static final List<String> LISTENING_COMMANDS = List.of("monitor", "psync", "sync");

  private final Engine engine;
  private final Gate gate;
  private final Observer review = this::closeClientsWithLostRights;

  /** The users whose clients may have to go when the running command ends. */
  private final Set<User> deprived = new LinkedHashSet<>();

  Access(Engine engine) {
    this.engine = engine;
    gate = engine.gate();
  }

  /** Reads the users. Every command must have been declared by now. */
  public void start() {
    List<Operation> operations =
        engine.commands().withSubcommands().stream().map(command -> command.operation).toList();
    gate.users().start(new Lexicon(operations, Access::isOnlyInRedis));
    gate.users().onChange(this::noteChange);
  }

  /** The error that a script gets for a command that its client may not send, or null. */
  public @Nullable String refusalInScript(Client client, Command command, Args args) {
    Denial denial = deny(client, command, args, DenialLog.Context.LUA);
    return denial == null ? null : "ERR ACL failure in script: " + denial.message(client.user());
  }

  /** Only asks, and so leaves nothing in the log. */
  public static boolean permits(Client client, Command command, Args args) {
    return check(client.user(), command, args) == null;
  }

  /** Whether the running command may read keys that it does not name. */
  public static boolean permitsAnyKey(Call call) {
    User user = call.client.user();
    return user.isUnrestricted() || user.rights().mayReadAnyKey(call.command.operation, call.args);
  }

  @Nullable String refusal(Client client, Command command, Args args) {
    var context =
        client.transaction() == null ? DenialLog.Context.TOPLEVEL : DenialLog.Context.MULTI;
    Denial denial = deny(client, command, args, context);
    return denial == null ? null : "NOPERM " + denial.message(client.user());
  }

  /** For a command that was allowed when it was queued. */
  @Nullable String refusalAtExec(Client client, Command command, Args args) {
    Denial denial = deny(client, command, args, DenialLog.Context.MULTI);
    if (denial == null) {
      return null;
    }
    return "NOPERM ACLs rules changed between the moment the transaction was accumulated and the"
        + " EXEC call. This command is no longer allowed for the following reason: no"
        + " permission to "
        + switch (denial.reason()) {
          case KEY -> "touch the specified keys";
          case CHANNEL -> "access one of the channels used as arguments";
          case COMMAND, AUTH, TLS_CERT -> "execute the command or subcommand";
        };
  }

  private @Nullable Denial deny(
      Client client, Command command, Args args, DenialLog.Context context) {
    Denial denial = check(client.user(), command, args);
    if (denial != null) {
      gate.denials().add(denial, context, client.user().name(), client.describe());
    }
    return denial;
  }

  private static @Nullable Denial check(User user, Command command, Args args) {
    return user.isUnrestricted() ? null : user.rights().check(command.operation, args, 0);
  }

  private void noteChange(User user, Rights before) {
    if (user.isDeleted() || mayListenLess(user.rights(), before)) {
      deprived.add(user);
      // Users change only in commands, and the client of that command is owed its reply.
      engine.observers().keep(review, true);
    }
  }

  private boolean mayListenLess(Rights now, Rights before) {
    return !now.hasChannelsOf(before)
        || LISTENING_COMMANDS.stream().anyMatch(name -> mayRun(before, name) && !mayRun(now, name));
  }

  private void closeClientsWithLostRights(Call call) {
    engine.observers().keep(review, false);
    for (Client client : engine.clients().matching(this::mayHaveLostRights)) {
      if (!mayStay(client)) {
        client.dismiss(call.client);
      }
    }
    deprived.clear();
  }

  /** A listener may have begun to listen as another user. */
  private boolean mayHaveLostRights(Client client) {
    return deprived.contains(client.user()) || client.listening().isListener();
  }

  boolean mayStay(Client client) {
    return !client.user().isDeleted() && mayKeepListening(client);
  }

  /** These get data without asking again, so no later request would be refused. */
  private boolean mayKeepListening(Client client) {
    Rights rights = client.user().rights();
    if (client.isReplica()) {
      return mayRun(rights, "psync") || mayRun(rights, "sync");
    }
    return (!client.listening().monitors || mayRun(rights, "monitor"))
        && client.attachments().stream().allMatch(attachment -> attachment.isWithin(rights));
  }

  private boolean mayRun(Rights rights, String name) {
    return rights.mayRun(requireNonNull(engine.commands().named(name)).operation);
  }

  /** Redis takes any word after {@code DEBUG}, and has subcommands of {@code CLUSTER}. */
  private static boolean isOnlyInRedis(String name) {
    return name.matches("(cluster|debug|hotkeys)\\|[a-z-]+")
        || OutOfScope.featureOf(name.replace('|', ' ')).isPresent();
  }
}
