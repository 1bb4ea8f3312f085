package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compares the keyspace events of random commands, and their order, with those of real Redis. */
@NeedsPeers
class EventsIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int COMMANDS = Integer.getInteger("differential.commands", 20_000);
  private static final int COMMANDS_PER_ROUND = 1000;

  /** After these the two servers would hold different data, or Redis lacks them. */
  private static final String LEFT_OUT = "SPOP|HDECRBY|BF\\..*";

  private static final List<Request> SET_UP =
      List.of(
          Request.parse("HELLO 3"),
          Request.parse("FLUSHALL"),
          Request.parse("CONFIG SET notify-keyspace-events AKEmnocSTIV"));

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void publishesWhatRedisDoes() throws IOException {
    Responder ours = nodes.start();
    Server redis = processes.redis("--save", "");
    List<Usage> commands =
        Usage.ofDataCommands().stream().filter(usage -> !usage.name().matches(LEFT_OUT)).toList();
    Random random = new Random(SEED);
    Map<String, String> differences = new TreeMap<>();
    int compared = 0;
    for (int sent = 0; sent < COMMANDS; sent += COMMANDS_PER_ROUND) {
      List<Request> requests = new Generator(commands, random).requests(COMMANDS_PER_ROUND);
      requests.removeIf(EventsIT::missesKeysInNoGivenOrder);
      List<List<String>> heard = eventsOf(requests, ours);
      List<List<String>> expected = eventsOf(requests, redis);
      for (int i = 0; i < requests.size(); i++) {
        compared += expected.get(i).size();
        if (!heard.get(i).equals(expected.get(i))) {
          String report =
              "%n> %s%n  ours:  %s%n  Redis: %s%n"
                  .formatted(requests.get(i), heard.get(i), expected.get(i));
          differences.merge(
              requests.get(i).name(), report, (a, b) -> a.length() <= b.length() ? a : b);
        }
      }
    }
    assertThat(differences.values()).as("-Ddifferential.seed=%d", SEED).isEmpty();
    assertThat(compared).isGreaterThan(COMMANDS / 2);
  }

  /** Redis looks up the weights of a set or sorted set in the order of its hash table. */
  private static boolean missesKeysInNoGivenOrder(Request request) {
    return request.name().startsWith("SORT")
        && request.has("BY")
        && !request.word(1).startsWith("list");
  }

  /** The events of each request. A client that hears its own gets them right after the reply. */
  private static List<List<String>> eventsOf(List<Request> requests, Responder server)
      throws IOException {
    try (RespClient client = server.connect()) {
      for (Request request : SET_UP) {
        client.send(request.bytes());
        assertThat(client.receive().isError()).isFalse();
      }
      client.call("PSUBSCRIBE", "*");
      for (Request request : requests) {
        client.send(request.bytes());
      }
      client.send("PING");
      List<List<String>> events = new ArrayList<>();
      while (events.size() <= requests.size()) {
        RespValue next = client.receive();
        if (next.type() == '>') {
          events.getLast().add(Notation.quote(String.join(" ", next.texts().subList(2, 4))));
        } else {
          events.add(new ArrayList<>());
        }
      }
      return events;
    }
  }
}
