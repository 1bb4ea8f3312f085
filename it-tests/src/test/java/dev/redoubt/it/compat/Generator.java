package dev.redoubt.it.compat;

import dev.redoubt.it.compat.Vocabulary.Slot;
import dev.redoubt.server.declaration.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Makes the requests of one round. Each round favours a few commands and leaves many out, so that
 * some rounds grow large collections which an even mix would keep deleting.
 */
final class Generator {
  private static final List<String> DESTRUCTIVE = List.of("FLUSHALL", "FLUSHDB", "SWAPDB");
  private static final List<String> GROWING =
      List.of("SET", "HSET", "RPUSH", "SADD", "ZADD", "XADD", "XGROUP CREATE", "XREADGROUP");
  private static final int MUTATED_PERCENT = 12;
  private static final int WATCHED_PERCENT = 3;
  private static final Request MULTI = Request.of("MULTI");
  private static final Request EXEC = Request.of("EXEC");

  /** The least count with which {@code SPOP} may make Redis move the rest into a new set. */
  private static final int REBUILDING_POP = 5;

  private final Random random;
  private final Values values;
  private final Vocabulary vocabulary;
  private final List<Usage> lottery = new ArrayList<>();

  Generator(List<Usage> commands, Random random) {
    this.random = random;
    values = new Values(random);
    List<String> families =
        commands.stream()
            .map(Usage::family)
            .filter(f -> !f.equals(Usage.ANY_TYPE))
            .distinct()
            .toList();
    vocabulary = new Vocabulary(values, families);
    String favourite = values.pick(families);
    for (Usage command : commands) {
      int tickets = GROWING.contains(command.name()) ? 6 : values.pick(List.of(0, 0, 1, 1, 3));
      if (DESTRUCTIVE.contains(command.name())) {
        tickets = values.chance(15) ? 1 : 0;
      }
      tickets *= command.family().equals(favourite) ? 8 : 1;
      lottery.addAll(Collections.nCopies(tickets, command));
    }
  }

  List<Request> requests(int count) {
    Transactions transactions = new Transactions();
    List<Request> requests = new ArrayList<>();
    while (requests.size() < count || transactions.isOpen()) {
      boolean ending = transactions.isOpen() && values.chance(20);
      for (Request request : ending ? List.of(EXEC) : accompanied(next())) {
        if (Exclusions.allow(request) && transactions.admit(request)) {
          requests.add(request);
        }
      }
    }
    return requests;
  }

  private List<Request> accompanied(Request request) {
    String key = request.word(1);
    if (request.name().equals("SPOP") && request.number(2) >= REBUILDING_POP) {
      // The encoding now depends on which members were left, so both servers choose it anew.
      return List.of(request, Request.of("SUNIONSTORE", key, key));
    }
    if (request.name().startsWith("SORT") && request.words().size() > 1) {
      // Redis unpacks a sorted set to sort it, so both servers choose the encoding anew.
      return List.of(request, Request.of("ZRANGESTORE", key, key, "0", "-1"));
    }
    // A BITFIELD that fails may still grow its string, of which Redis tells no watcher. We do.
    if (values.chance(WATCHED_PERCENT) && !request.has("FAIL")) {
      return List.of(Request.of("WATCH", key), request, MULTI, EXEC);
    }
    return List.of(request);
  }

  private Request next() {
    if (values.chance(4)) {
      return aside();
    }
    Usage command = values.pick(lottery);
    List<String> words = new ArrayList<>(List.of(command.name().split(" ")));
    words.addAll(arguments(command));
    if (values.chance(MUTATED_PERCENT)) {
      mutate(words, command);
    }
    words.set(0, anyCase(words.getFirst()));
    return new Request(words);
  }

  private List<String> arguments(Usage command) {
    List<Syntax> terms = command.expand(random, 1 + values.repeats());
    List<String> words = new ArrayList<>();
    for (Syntax term : terms) {
      if (term instanceof Syntax.Keyword(String keyword)) {
        words.add(anyCase(keyword));
      } else if (term instanceof Syntax.Value(String placeholder)) {
        words.add(vocabulary.wordFor(placeholder, new Slot(command, terms, words.size())));
      }
    }
    return words;
  }

  /** Requests that the others need in order to be interesting. */
  private Request aside() {
    return switch (values.below(8)) {
      case 0 -> Request.of("SELECT", values.chance(70) ? "0" : vocabulary.database());
      case 1 -> MULTI;
      case 2, 3, 4 -> Request.of("OBJECT", "ENCODING", vocabulary.key(""));
      default -> {
        List<String> words = new ArrayList<>(List.of("ZADD", vocabulary.lexKey()));
        for (int left = values.repeats(); left >= 0; left--) {
          words.addAll(List.of("0", values.member()));
        }
        yield new Request(words);
      }
    };
  }

  private void mutate(List<String> words, Usage command) {
    int gap = 1 + values.below(words.size());
    int word = Math.min(gap, words.size() - 1);
    switch (values.below(word == 0 ? 3 : 7)) {
      case 0 -> words.add(gap, values.odd());
      case 1 -> words.add(gap, strayWord(command));
      case 2 -> words.addAll(moreOptions(command));
      case 3 -> words.remove(word);
      case 4 -> words.subList(word, words.size()).clear();
      case 5 -> words.set(word, values.odd());
      default -> Collections.swap(words, word, 1 + values.below(words.size() - 1));
    }
  }

  /** A word from another use of the command, or of any other. */
  private String strayWord(Usage command) {
    List<String> words = arguments(values.chance(70) ? command : values.pick(lottery));
    return words.isEmpty() ? values.odd() : values.pick(words);
  }

  /** The end of another use of the command, which may repeat or contradict the first's options. */
  private List<String> moreOptions(Usage command) {
    List<String> arguments = arguments(command);
    return arguments.subList(Math.max(0, arguments.size() - 1 - values.below(3)), arguments.size());
  }

  private String anyCase(String keyword) {
    return values.chance(10) ? keyword.toLowerCase(Locale.ROOT) : keyword;
  }
}
