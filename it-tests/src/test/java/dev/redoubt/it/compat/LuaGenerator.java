package dev.redoubt.it.compat;

import static java.util.stream.Collectors.joining;

import dev.redoubt.it.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes random Lua programs from the grammar in {@code it-tests/src/test/lua/grammar.txt}. */
final class LuaGenerator {
  private static final Pattern RULE_NAME = Pattern.compile("@([a-z]+)");
  private static final int MAX_STATEMENTS = 8;

  /** From this depth on a rule takes its first alternative, which leads to an end. */
  private static final int MAX_DEPTH = 6;

  private final Map<String, List<String>> rules = new HashMap<>();
  private final String prelude = Files.readString(folder().resolve("prelude.lua"));
  private final Random random;

  LuaGenerator(Random random) throws IOException {
    this.random = random;
    List<String> alternatives = new ArrayList<>();
    for (String line : Files.readAllLines(folder().resolve("grammar.txt"))) {
      if (line.startsWith("@")) {
        alternatives = rules.computeIfAbsent(line.substring(1), _ -> new ArrayList<>());
      } else if (line.startsWith("  ")) {
        alternatives.addAll(List.of(line.strip().split(" \\| ", -1)));
      }
    }
  }

  /** Each is protected, so that an error is one more result and the program goes on. */
  List<String> statements() {
    return Stream.generate(() -> expand("step(function(...) @statement end)", 0))
        .limit(1 + random.nextInt(MAX_STATEMENTS))
        .toList();
  }

  Request program(List<String> statements) {
    String body = statements.stream().collect(joining("\n", prelude, "\nreturn finish()"));
    return Request.of("EVAL", body, "1", "key", "12", "text");
  }

  private String expand(String text, int depth) {
    return RULE_NAME
        .matcher(text)
        .replaceAll(name -> Matcher.quoteReplacement(choose(name.group(1), depth)));
  }

  private String choose(String rule, int depth) {
    List<String> alternatives = rules.get(rule);
    boolean mustEnd = depth >= MAX_DEPTH && RULE_NAME.matcher(String.join("", alternatives)).find();
    return expand(alternatives.get(mustEnd ? 0 : random.nextInt(alternatives.size())), depth + 1);
  }

  private static Path folder() {
    return Programs.CHECKOUT.resolve("it-tests/src/test/lua");
  }
}
