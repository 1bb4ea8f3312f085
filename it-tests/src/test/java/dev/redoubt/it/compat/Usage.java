package dev.redoubt.it.compat;

import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.Syntax;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandTable;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a data command is declared to be used.
 *
 * @param name in upper case, with a space before a subcommand
 * @param family the type that it works on, or {@link #ANY_TYPE}
 */
record Usage(String name, String family, Syntax syntax, boolean blocks) {
  static final String ANY_TYPE = "generic";

  static List<Usage> ofDataCommands() {
    CommandTable table = new CommandTable();
    DataCommands.declare(table);
    return table.all().stream()
        .filter(c -> !c.group().equals("bf")) // Redis alone has no Bloom filters.
        .flatMap(c -> c.subcommands().isEmpty() ? Stream.of(c) : c.subcommands().stream())
        .map(Usage::of)
        .toList();
  }

  private static Usage of(Command command) {
    return new Usage(
        spell(command.name()),
        Set.of("server", "transactions").contains(command.group()) ? ANY_TYPE : command.group(),
        command.syntax(),
        command.has(Flag.BLOCKING));
  }

  /** Turns {@code object|encoding} into {@code OBJECT ENCODING}. */
  static String spell(String declaredName) {
    return declaredName.toUpperCase(Locale.ROOT).replace('|', ' ');
  }

  /** The keywords and values of one use, with each repeated part there {@code times} times. */
  List<Syntax> expand(Random random, int times) {
    return expand(syntax, random, times).toList();
  }

  private static Stream<Syntax> expand(Syntax syntax, Random random, int times) {
    Function<Syntax, Stream<Syntax>> inner = part -> expand(part, random, times);
    return switch (syntax) {
      case Syntax.Value _, Syntax.Keyword _ -> Stream.of(syntax);
      case Syntax.Sequence(var parts) -> parts.stream().flatMap(inner);
      case Syntax.Choice(var options) -> inner.apply(options.get(random.nextInt(options.size())));
      case Syntax.Optional(var part) -> random.nextInt(5) < 2 ? inner.apply(part) : Stream.empty();
      case Syntax.Repeated(var part) -> Collections.nCopies(times, part).stream().flatMap(inner);
    };
  }
}
