package dev.redoubt.protocol.acl;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The commands that one selector may run. The last rule that bears on a command decides, and the
 * outcome is worked out once for each command.
 */
final class CommandRules {
  /** If the command as a whole is not allowed, it still is with one of these first arguments. */
  private record Verdict(boolean allowed, List<String> firstArguments) {}

  /** Oldest first. A name is like {@code @read}, {@code config|get} or {@code select|0}. */
  private final Map<String, Boolean> rules = new LinkedHashMap<>();

  private final Map<Operation, Verdict> verdicts = new ConcurrentHashMap<>();
  private boolean startsFromAll;

  CommandRules() {}

  CommandRules(CommandRules original) {
    rules.putAll(original.rules);
    startsFromAll = original.startsFromAll;
  }

  boolean allowsAll() {
    return startsFromAll && !rules.containsValue(false);
  }

  boolean allows(Operation operation) {
    return verdict(operation).allowed;
  }

  boolean allows(Operation operation, Args args, int nameAt) {
    Verdict verdict = verdict(operation);
    if (!verdict.allowed && nameAt + 1 < args.count()) {
      for (String allowed : verdict.firstArguments) {
        if (args.get(nameAt + 1).is(allowed)) {
          return true;
        }
      }
    }
    return verdict.allowed;
  }

  void reset(boolean allowAll) {
    rules.clear();
    startsFromAll = allowAll;
  }

  /** {@code name} is in lower case. */
  void add(String name, boolean allow, Lexicon lexicon) {
    if (name.startsWith("@")
        ? !lexicon.knowsCategory(name.substring(1))
        : !lexicon.knowsCommand(name)) {
      checkFirstArgument(name, allow, lexicon);
    }
    if (!name.contains("|")) {
      rules.keySet().removeIf(earlier -> Lexicon.parentOf(earlier).equals(name));
    }
    rules.remove(name);
    rules.put(name, allow);
  }

  private static void checkFirstArgument(String name, boolean allow, Lexicon lexicon) {
    String command = Lexicon.parentOf(name);
    if (!allow || !lexicon.knowsCommand(command)) {
      throw RuleException.unknownName();
    }
    if (command.contains("|")) {
      throw new RuleException("Allowing first-arg of a subcommand is not supported");
    }
    if (name.endsWith("|") || !Rules.isOneWord(name)) {
      throw RuleException.syntax();
    }
    if (lexicon.hasSubcommands(command)) {
      throw RuleException.unknownName();
    }
  }

  private Verdict verdict(Operation operation) {
    Verdict known = verdicts.get(operation);
    return known != null ? known : verdicts.computeIfAbsent(operation, this::decide);
  }

  private Verdict decide(Operation operation) {
    boolean allowed = startsFromAll;
    List<String> firstArguments = new ArrayList<>();
    for (var rule : rules.entrySet()) {
      String name = rule.getKey();
      if (bearsOn(name, operation)) {
        allowed = rule.getValue();
        firstArguments.clear();
      } else if (rule.getValue() && Lexicon.parentOf(name).equals(operation.name())) {
        firstArguments.add(Ascii.toUpperCase(name.substring(operation.name().length() + 1)));
      }
    }
    return new Verdict(allowed || operation.isOpen(), firstArguments);
  }

  private static boolean bearsOn(String name, Operation operation) {
    return name.startsWith("@")
        ? operation.categories().contains(name.substring(1))
        : name.equals(operation.name()) || name.equals(Lexicon.parentOf(operation.name()));
  }

  @Override
  public String toString() {
    var text = new StringBuilder(startsFromAll ? "+@all" : "-@all");
    rules.forEach((name, allow) -> text.append(allow ? " +" : " -").append(name));
    return text.toString();
  }
}
