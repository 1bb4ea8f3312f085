package dev.redoubt.it.sentinel;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import java.util.Map;

/** Questions to a sentinel about {@link Group#NAME}. */
final class Asking {
  private Asking() {}

  /** Sends {@code SENTINEL subcommand name more}, where {@code more} is split at its spaces. */
  static RespValue ask(Server sentinel, String subcommand, String more) {
    return sentinel.call(
        ("SENTINEL " + subcommand + " " + Group.NAME + " " + more).strip().split(" ", -1));
  }

  static void order(Server sentinel, String subcommand, String more) {
    assertThat(ask(sentinel, subcommand, more).text()).isEqualTo("OK");
  }

  static Map<String, String> primary(Server sentinel) {
    return Group.fields(ask(sentinel, "MASTER", ""));
  }

  static List<Map<String, String>> replicas(Server sentinel) {
    return ask(sentinel, "REPLICAS", "").elements().stream().map(Group::fields).toList();
  }

  static void awaitField(Server sentinel, String field, Object value) {
    eventually(sentinel + " shows " + field)
        .untilAsserted(() -> assertThat(primary(sentinel)).containsEntry(field, value.toString()));
  }

  /** Asks again while the sentinels are between leaders, as they may be on a loaded machine. */
  static void failOver(Server sentinel, String options) {
    eventually("a failover begins").untilAsserted(() -> order(sentinel, "FAILOVER", options));
  }

  static String words(Server node) {
    return Server.HOST + " " + node.port();
  }
}
