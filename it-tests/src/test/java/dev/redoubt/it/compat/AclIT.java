package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives a node and real Redis the same random rules, and asks both what they make of them. */
@NeedsPeers
class AclIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int ROUNDS = Integer.getInteger("differential.commands", 20_000) / 100;

  private static final List<String> RULES =
      List.of(
          """
          on off nopass resetpass reset clearselectors skip-sanitize-payload >a >b <a #12 !12 junk
          allkeys resetkeys resetkeys ~* %R~* %W~* %rw~* ~[a-k]* %R~[a-r]* %W~[h-z]* %R~*[0-3] %W~*[2-9]
          ~?? ~ %R %X~a %~a %RR~a allchannels resetchannels resetchannels &* &a* &ab &?
          +@all +@all +@all +@ALL allcommands -@all nocommands +@nothing +nothing +get| -select|0
          +select|0 +SELECT|A +get|a +config|get|x +config|nothing ( ) () (+@all ~*) (+@read %R~*[1-5])
          (on) (+@write (~a))\
          """
              .split("\\s+"));

  private static final Set<String> WITH_OTHER_SUBCOMMANDS = Set.of("cluster", "debug");
  private static final List<String> WORDS = List.of("0", "1", "a", "ab", "a*", "b", "z9");

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  private final Random random = new Random(SEED);
  private final List<Usage> usages = Usage.ofDataCommands();

  @Test
  void understandsRulesAsRedisDoes() throws IOException {
    try (RespClient ours = nodes.start().connect();
        RespClient redis = processes.redis("--save", "", "--loglevel", "nothing").connect()) {
      List<String> ofRedis = redis.call("COMMAND", "LIST").texts().stream().sorted().toList();
      List<String> ofNode = ours.call("COMMAND", "LIST").texts();
      List<String> shared =
          ofRedis.stream()
              .filter(ofNode::contains)
              .filter(name -> !WITH_OTHER_SUBCOMMANDS.contains(name))
              .toList();
      List<String> categories = redis.call("ACL", "CAT").texts();
      Map<String, String> differences = new TreeMap<>();

      List<Request> requests = new ArrayList<>();
      ofRedis.forEach(name -> requests.add(Request.of("ACL", "SETUSER", "u", "reset", "-" + name)));
      for (int round = 0; round < ROUNDS; round++) {
        requests.addAll(round(shared, categories));
      }
      for (Request request : requests) {
        ours.send(request.bytes());
        redis.send(request.bytes());
        String expected = redis.receive().toString();
        String actual = ours.receive().toString();
        if (!actual.equals(expected) && !isDeliberate(request, expected + actual, redis)) {
          differences.putIfAbsent(
              request.word(1) + request.word(3),
              "%s%n  Redis: %s%n  node: %s%n  %s"
                  .formatted(request, expected, actual, redis.call("ACL", "LIST").texts()));
        }
      }
      assertThat(differences.values()).as("-Ddifferential.seed=" + SEED).isEmpty();
    }
  }

  /**
   * In Redis no pattern matches an empty key, and the keys of a malformed request are anybody's
   * guess.
   */
  private static boolean isDeliberate(Request request, String replies, RespClient redis)
      throws IOException {
    if (!request.word(1).equals("DRYRUN") || !replies.contains("' key")) {
      return false;
    }
    redis.send(request.bytes().subList(3, request.words().size()));
    return redis.receive().text().startsWith("ERR") || replies.contains("the '' key");
  }

  private List<Request> round(List<String> commands, List<String> categories) {
    List<Request> requests = new ArrayList<>();
    requests.add(Request.of("ACL", "DELUSER", "u"));
    requests.add(
        Request.of(
            "CONFIG", "SET", "acl-pubsub-default", pick(List.of("allchannels", "resetchannels"))));
    requests.add(Request.of("ACL", "SETUSER", "u", pick(List.of("+@all", "+@all", "on"))));
    for (int i = 0; i < 8; i++) {
      List<String> rules =
          Stream.generate(() -> rule(commands, categories)).limit(random.nextInt(1, 4)).toList();
      requests.add(Request.of("ACL", "SETUSER", "u").plus(rules));
    }
    requests.add(Request.of("ACL", "GETUSER", "u"));
    requests.add(Request.of("ACL", "LIST"));
    Request dryRun = Request.of("ACL", "DRYRUN", "u");
    for (Request request : new Generator(usages, random).requests(60)) {
      if (commands.contains(Ascii.toLowerCase(request.name()))) {
        requests.add(dryRun.plus(request.words()));
      }
    }
    for (int i = 0; i < 30; i++) {
      String name =
          pick(
              i < 5
                  ? List.of(
                      "publish", "spublish", "subscribe", "psubscribe", "ssubscribe", "select")
                  : commands);
      List<String> words = Stream.generate(() -> pick(WORDS)).limit(random.nextInt(4)).toList();
      requests.add(dryRun.plus(List.of(name.split("\\|"))).plus(words));
    }
    return requests;
  }

  private String rule(List<String> commands, List<String> categories) {
    String sign = random.nextBoolean() ? "+" : "-";
    return switch (random.nextInt(6)) {
      case 0 -> sign + pick(commands);
      case 1 -> sign + "@" + pick(categories);
      default -> pick(RULES);
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
