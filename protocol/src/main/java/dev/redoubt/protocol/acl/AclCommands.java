package dev.redoubt.protocol.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/** The subcommands of {@code ACL}, for each kind of process to put in its own table. */
public final class AclCommands {
  private static final int DEFAULT_LOG_ENTRIES = 10;
  private static final int DEFAULT_PASSWORD_BITS = 256;
  private static final int MAX_PASSWORD_BITS = 4096;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Writes one reply, or throws {@link AclException} having changed nothing. */
  public interface Handler {
    void run(User caller, Args args, Reply reply);
  }

  /**
   * One subcommand.
   *
   * @param usage its name and arguments
   * @param arity the number of words, {@code ACL} included, or its negative for a minimum
   */
  public record Subcommand(
      String usage, int arity, boolean isAdmin, String summary, Handler handler) {}

  private final Users users;
  private final DenialLog log;

  public AclCommands(Users users, DenialLog log) {
    this.users = users;
    this.log = log;
  }

  public List<Subcommand> all() {
    return List.of(
        new Subcommand(
            "CAT [category]",
            -2,
            false,
            "Lists the categories, or the commands in one.",
            (_, args, reply) -> listCategory(args, reply)),
        new Subcommand(
            "DELUSER username...",
            -3,
            true,
            "Deletes users, and closes their connections.",
            (_, args, reply) -> reply.integer(users.delete(words(args, 2)))),
        new Subcommand(
            "DRYRUN username command [arg...]",
            -4,
            true,
            "Tells whether a user may send a request.",
            (_, args, reply) -> dryRun(args, reply)),
        new Subcommand(
            "GENPASS [bits]",
            -2,
            false,
            "Makes up a password.",
            (_, args, reply) -> reply.bulk(newPassword(args))),
        new Subcommand(
            "GETUSER username",
            3,
            true,
            "Describes a user.",
            (_, args, reply) -> describe(args, reply)),
        new Subcommand(
            "LIST",
            2,
            true,
            "Lists the users with their rules.",
            (_, _, reply) -> list(users.lines(), reply)),
        new Subcommand(
            "LOAD",
            2,
            true,
            "Replaces all users by those of the aclfile, unless it has a mistake.",
            acknowledged(_ -> users.load())),
        new Subcommand(
            "LOG [count|RESET]",
            -2,
            true,
            "Lists or forgets the latest refusals.",
            (_, args, reply) -> showLog(args, reply)),
        new Subcommand(
            "SAVE", 2, true, "Writes the users to the aclfile.", acknowledged(_ -> users.save())),
        new Subcommand(
            "SETUSER username [rule...]",
            -3,
            true,
            "Makes or changes a user.",
            acknowledged(args -> users.set(args.get(2).toLatin1(), words(args, 3)))),
        new Subcommand(
            "USERS",
            2,
            true,
            "Lists the names of the users.",
            (_, _, reply) -> list(users.names(), reply)),
        new Subcommand(
            "WHOAMI",
            2,
            false,
            "Names this connection's user.",
            (caller, _, reply) -> text(caller.name(), reply)));
  }

  private static Handler acknowledged(Consumer<Args> action) {
    return (_, args, reply) -> {
      action.accept(args);
      reply.ok();
    };
  }

  private void listCategory(Args args, Reply reply) {
    if (!hasArgument(args)) {
      list(users.lexicon().categories(), reply);
      return;
    }
    String category = args.get(2).toCString();
    if (!users.lexicon().categories().contains(Ascii.toLowerCase(category))) {
      throw new AclException("Unknown category '" + Ascii.truncate(category, 128, "") + "'");
    }
    list(users.lexicon().namesIn(Ascii.toLowerCase(category)), reply);
  }

  private void dryRun(Args args, Reply reply) {
    int nameAt = 3;
    User user = users.named(args.get(2).toLatin1());
    if (user == null) {
      throw new AclException("User '" + args.get(2).toCString() + "' not found");
    }
    Operation operation = users.lexicon().find(args, nameAt);
    if (operation == null) {
      throw new AclException("Command '" + args.get(nameAt).toCString() + "' not found");
    }
    if (!operation.takes(args.count() - nameAt)) {
      throw new AclException("wrong number of arguments for '" + operation.name() + "' command");
    }
    Denial denial = user.rights().check(operation, args, nameAt);
    if (denial == null) {
      reply.ok();
    } else {
      text(denial.inFull(user), reply);
    }
  }

  private static String newPassword(Args args) {
    long bits = hasArgument(args) ? integer(args.get(2)) : DEFAULT_PASSWORD_BITS;
    if (bits < 1 || bits > MAX_PASSWORD_BITS) {
      throw new AclException(
          "ACL GENPASS argument must be the number of bits for the output password, a positive"
              + " number up to "
              + MAX_PASSWORD_BITS);
    }
    byte[] bytes = new byte[Math.ceilDiv((int) bits, Byte.SIZE)];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes).substring(0, Math.ceilDiv((int) bits, 4));
  }

  private void describe(Args args, Reply reply) {
    User user = users.named(args.get(2).toLatin1());
    if (user == null) {
      reply.nil();
      return;
    }
    Rights rights = user.rights();
    reply.map(6);
    reply.bulk("flags");
    reply.set(rights.flags().size());
    rights.flags().forEach(reply::bulk);
    reply.bulk("passwords");
    list(rights.passwordHashes(), reply);
    describe(rights.selectors().getFirst(), reply);
    reply.bulk("selectors");
    reply.array(rights.selectors().size() - 1L);
    for (Selector selector : Iterables.skip(rights.selectors(), 1)) {
      reply.map(3);
      describe(selector, reply);
    }
  }

  private static void describe(Selector selector, Reply reply) {
    reply.bulk("commands");
    text(selector.commands().toString(), reply);
    reply.bulk("keys");
    text(selector.keys().toString(), reply);
    reply.bulk("channels");
    text(selector.channels().toString(), reply);
  }

  private void showLog(Args args, Reply reply) {
    if (!hasArgument(args)) {
      log.show(DEFAULT_LOG_ENTRIES, reply);
    } else if (args.get(2).is("RESET")) {
      log.clear();
      reply.ok();
    } else {
      log.show(integer(args.get(2)), reply);
    }
  }

  /** For a subcommand that takes one argument or none. */
  private static boolean hasArgument(Args args) {
    if (args.count() > 3) {
      throw new AclException(
          "unknown subcommand or wrong number of arguments for '%s'. Try ACL HELP."
              .formatted(args.get(1).toLatin1()));
    }
    return args.count() == 3;
  }

  private static long integer(Slice word) {
    if (!Integers.isValid(word)) {
      throw new AclException("value is not an integer or out of range");
    }
    return Integers.parse(word);
  }

  private static List<String> words(Args args, int first) {
    return args.from(first).stream().map(Slice::toLatin1).toList();
  }

  private static void list(Collection<String> texts, Reply reply) {
    reply.array(texts.size());
    texts.forEach(text -> text(text, reply));
  }

  private static void text(String latin1, Reply reply) {
    reply.bulk(latin1.getBytes(ISO_8859_1));
  }
}
