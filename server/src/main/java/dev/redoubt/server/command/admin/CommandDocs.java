package dev.redoubt.server.command.admin;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Syntax;
import dev.redoubt.server.engine.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes {@code COMMAND DOCS}, from which redis-cli makes its help and hints. */
final class CommandDocs {
  /** A node of Redis's tree of arguments, in which a keyword is part of the value after it. */
  private static final class Argument {
    final Map<String, String> texts = new LinkedHashMap<>();
    final List<String> flags = new ArrayList<>();
    List<Argument> children = List.of();
    int keySpec = -1;

    Argument(String name, String type) {
      texts.put("name", name);
      texts.put("type", type);
    }

    String name() {
      return Objects.requireNonNull(texts.get("name"));
    }
  }

  private final Reply reply;
  private final Command command;

  private CommandDocs(Reply reply, Command command) {
    this.reply = reply;
    this.command = command;
  }

  /** One pair of the reply's map. */
  static void write(Reply reply, Command command) {
    reply.bulk(command.name());
    new CommandDocs(reply, command).writeCommand();
  }

  private void writeCommand() {
    int firstWord = command.name().contains("|") ? 2 : 1;
    List<Argument> arguments =
        command.syntax() instanceof Syntax.Sequence(var parts)
            ? inSequence(parts, firstWord)
            : List.of(argument(command.syntax(), firstWord));
    List<Command> subcommands = command.subcommands();
    reply.map(2 + oneIfAny(arguments) + oneIfAny(subcommands));
    writeText("summary", command.summary());
    writeText("group", command.group());
    writeArguments(arguments);
    if (!subcommands.isEmpty()) {
      reply.bulk("subcommands");
      reply.map(subcommands.size());
      subcommands.forEach(subcommand -> write(reply, subcommand));
    }
  }

  /** {@code word} is where the argument stands in the shortest request, which tells keys apart. */
  private Argument argument(Syntax syntax, int word) {
    return switch (syntax) {
      case Syntax.Value(var name) -> value(name, word);
      case Syntax.Keyword(var keyword) ->
          withToken(new Argument(Ascii.toLowerCase(keyword), "pure-token"), keyword);
      case Syntax.Optional(var part) -> flagged(argument(part, word), "optional");
      case Syntax.Repeated(var part) -> repeated(argument(part, word));
      case Syntax.Choice(var options) ->
          group("oneof", options.stream().map(option -> argument(option, word)).toList());
      case Syntax.Sequence(var parts) -> sequence(parts, word);
    };
  }

  private Argument value(String name, int word) {
    int keySpec =
        command.keys().stream()
            .map(keys -> keys.keyword() == null ? keys.first() : -1)
            .toList()
            .indexOf(word);
    Argument value = new Argument(name, keySpec < 0 ? "string" : "key");
    value.texts.put("display_text", name);
    value.keySpec = keySpec;
    return value;
  }

  private Argument sequence(List<Syntax> parts, int word) {
    if (!(parts.getFirst() instanceof Syntax.Keyword(var keyword))) {
      return group("block", inSequence(parts, word));
    }
    List<Argument> rest = inSequence(parts.subList(1, parts.size()), word + 1);
    Argument first = rest.getFirst();
    boolean standsAlone =
        rest.size() == 1 && !first.texts.containsKey("token") && !first.flags.contains("optional");
    return withToken(standsAlone ? first : group("block", rest), keyword);
  }

  private List<Argument> inSequence(List<Syntax> parts, int firstWord) {
    List<Argument> arguments = new ArrayList<>();
    int word = firstWord;
    for (Syntax part : parts) {
      arguments.add(argument(part, word));
      word += part.fewestWords();
    }
    return arguments;
  }

  private static Argument group(String type, List<Argument> children) {
    Argument group =
        new Argument(children.stream().map(Argument::name).collect(joining("-")), type);
    group.children = children;
    return group;
  }

  private static Argument repeated(Argument argument) {
    flagged(argument, "multiple");
    return argument.texts.containsKey("token") ? flagged(argument, "multiple_token") : argument;
  }

  private static Argument withToken(Argument argument, String token) {
    argument.texts.put("token", token);
    return argument;
  }

  private static Argument flagged(Argument argument, String flag) {
    argument.flags.add(flag);
    return argument;
  }

  private void writeArguments(List<Argument> arguments) {
    if (!arguments.isEmpty()) {
      reply.bulk("arguments");
      reply.array(arguments.size());
      arguments.forEach(this::writeArgument);
    }
  }

  private void writeArgument(Argument argument) {
    boolean isKey = argument.keySpec >= 0;
    reply.map(
        argument.texts.size()
            + (isKey ? 1L : 0L)
            + oneIfAny(argument.flags)
            + oneIfAny(argument.children));
    argument.texts.forEach(this::writeText);
    if (isKey) {
      reply.bulk("key_spec_index");
      reply.integer(argument.keySpec);
    }
    if (!argument.flags.isEmpty()) {
      reply.bulk("flags");
      CommandInfo.writeWords(reply, argument.flags);
    }
    writeArguments(argument.children);
  }

  private void writeText(String name, String text) {
    reply.bulk(name);
    reply.bulk(text);
  }

  private static long oneIfAny(List<?> list) {
    return list.isEmpty() ? 0 : 1;
  }
}
