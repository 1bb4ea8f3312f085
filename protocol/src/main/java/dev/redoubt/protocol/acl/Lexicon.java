package dev.redoubt.protocol.acl;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The commands and categories that rules may name in one kind of process. */
public final class Lexicon {
  private static final List<String> REDIS_CATEGORIES =
      List.of(
          "keyspace",
          "read",
          "write",
          "set",
          "sortedset",
          "list",
          "hash",
          "string",
          "array",
          "bitmap",
          "hyperloglog",
          "geo",
          "stream",
          "pubsub",
          "admin",
          "fast",
          "slow",
          "blocking",
          "dangerous",
          "connection",
          "transaction",
          "scripting");

  private static final Set<String> MODULE_CATEGORIES =
      Set.of("bloom", "cms", "cuckoo", "json", "search", "tdigest", "timeseries", "topk");

  private final Map<String, Operation> byName = new LinkedHashMap<>();
  private final Set<String> containers = new HashSet<>();
  private final Set<String> categories = new LinkedHashSet<>(REDIS_CATEGORIES);
  private final Predicate<String> isAbsent;

  /**
   * {@code isAbsent} knows the commands that only Redis has. Rules that name them are kept and have
   * no effect, so that Redis's files load.
   */
  public Lexicon(Collection<? extends Operation> operations, Predicate<String> isAbsent) {
    this.isAbsent = isAbsent;
    for (Operation operation : operations) {
      byName.put(operation.name(), operation);
      containers.add(parentOf(operation.name()));
      categories.addAll(operation.categories());
    }
  }

  /** Empty unless this is a subcommand's name. */
  static String parentOf(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('|')));
  }

  Set<String> categories() {
    return categories;
  }

  boolean knowsCategory(String name) {
    return categories.contains(name) || MODULE_CATEGORIES.contains(name);
  }

  boolean knowsCommand(String name) {
    return byName.containsKey(name) || hasSubcommands(name) || isAbsent.test(name);
  }

  boolean hasSubcommands(String name) {
    return !name.isEmpty() && containers.contains(name);
  }

  List<String> namesIn(String category) {
    return byName.values().stream()
        .filter(operation -> operation.categories().contains(category))
        .map(Operation::name)
        .toList();
  }

  /** What the words from {@code nameAt} on ask for. */
  @Nullable Operation find(Args args, int nameAt) {
    String name = Ascii.toLowerCase(args.get(nameAt).toLatin1());
    if (hasSubcommands(name) && nameAt + 1 < args.count()) {
      return byName.get(name + "|" + Ascii.toLowerCase(args.get(nameAt + 1).toLatin1()));
    }
    return name.contains("|") ? null : byName.get(name);
  }
}
