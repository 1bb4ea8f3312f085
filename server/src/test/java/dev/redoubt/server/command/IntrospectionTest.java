package dev.redoubt.server.command;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code COMMAND}, {@code CONFIG} and {@code INFO}. */
class IntrospectionTest {
  @AutoClose private final TestNode node = new TestNode();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          COMMAND GETKEYS mset a 1 b 2;             [a, b]
          COMMAND GETKEYS object encoding a;        [a]
          COMMAND GETKEYS sintercard 2 a b LIMIT 1; [a, b]
          COMMAND GETKEYS sintercard 3 a b;         ERR Invalid arguments specified for command
          COMMAND GETKEYS get;                      ERR Invalid number of arguments specified for command
          COMMAND GETKEYS ping;                     ERR The command has no key arguments
          COMMAND GETKEYS client nope;              ERR Invalid command specified
          COMMAND GETKEYSANDFLAGS rename a b;       [[a, [RW, access, delete]], [b, [OW, update]]]
          COMMAND LIST FILTERBY PATTERN CLIENT|RE*; [client|reply]
          COMMAND LIST FILTERBY ACLCAT nope;        []
          COMMAND INFO nope;                        [nil]
          COMMAND DOCS nope;                        []
          CONFIG GET TIMEOUT time*;                 [TIMEOUT, 0]
          CONFIG GET HASH-*-entries;                [hash-max-listpack-entries, 512, hash-max-ziplist-entries, 512]
          CONFIG GET save appendonly maxmemory;     [appendonly, yes, maxmemory, 0, save, 3600 1 300 100 60 10000]
          CONFIG SET hz 100;                        OK
          CONFIG SET timeout 1 x;                   ERR syntax error
          CONFIG SET nope 1;                        ERR Unknown option or number of arguments for CONFIG SET - 'nope'
          INFO nope;                                ``
          """)
  void answers(String request, String reply) {
    assertThat(node.ask(request)).isEqualTo(reply);
  }

  @Test
  void theKeptListOfCommandsIsThatOfEachProtocol() {
    for (String protocol : List.of("2", "3", "2", "3")) {
      node.call("HELLO", protocol);
      RespValue all = node.call("COMMAND");

      assertThat(TestNode.show(all)).isEqualTo(node.ask("COMMAND INFO"));
      char flags = all.elements().getFirst().elements().get(2).type();
      assertThat(flags).isEqualTo(protocol.equals("3") ? '~' : '*');
    }
  }

  @Test
  void infoCountsTheCommandsThatChangedData() {
    List.of("SET a 1", "RENAME a b", "DEL a", "GET b", "PUBLISH c m", "CONFIG RESETSTAT")
        .forEach(node::ask);
    assertThat(node.ask("INFO persistence").lines()).contains("rdb_changes_since_last_save:2");
  }

  @Test
  void commandInfoPlacesTheKeys() {
    assertThat(node.ask("COMMAND INFO MSET sintercard"))
        .isEqualTo(
            "[[mset, -3, [write, denyoom], 1, -1, 2, [@write, @string, @slow], [], [[flags, [OW,"
                + " update], begin_search, [type, index, spec, [index, 1]], find_keys, [type,"
                + " range, spec, [lastkey, -1, keystep, 2, limit, 0]]]], []], [sintercard, -3,"
                + " [readonly, movablekeys], 0, 0, 0, [@read, @set, @slow], [], [[flags, [RO,"
                + " access], begin_search, [type, index, spec, [index, 1]], find_keys, [type,"
                + " keynum, spec, [keynumidx, 0, firstkey, 1, keystep, 1]]]], []]]");
  }

  @Test
  void commandDocsJoinAKeywordToItsValue() {
    assertThat(node.ask("COMMAND DOCS copy"))
        .contains(
            "[name, destination, type, key, display_text, destination, key_spec_index, 1]",
            "[name, db, type, string, display_text, db, token, DB, flags, [optional]]",
            "[name, replace, type, pure-token, token, REPLACE, flags, [optional]]");
  }

  @ParameterizedTest
  @CsvSource({"2", "3"})
  void theWholeTableIsWellFormed(String protocol) {
    node.call("HELLO", protocol);
    int count = (int) node.call("COMMAND", "COUNT").number();

    assertThat(node.call("COMMAND").elements())
        .hasSize(count)
        .allMatch(c -> c.elements().size() == 10);
    assertThat(node.call("COMMAND", "DOCS").elements()).hasSize(2 * count);
    assertThat(node.ask("PING")).isEqualTo("PONG");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          databases;          3;   can't set immutable config
          dir;                .;   can't set protected config (see enable-protected-configs)
          timeout;            2;   duplicate parameter
          maxclients;         01;  argument couldn't be parsed into an integer
          maxclients;         0;   argument must be between 1 and 2147483647 inclusive
          proto-max-bulk-len; big; argument must be a memory value
          slave-read-only;    1;   argument must be 'yes' or 'no'
          save;               60;  Invalid save parameters
          appendonly;         2;   argument must be 'yes' or 'no'
          socket-mark-id;     1;   Redoubt cannot mark sockets, so the value must be "0"
          maxmemory-clients;  1x%; argument must be a memory or percent value
          maxmemory-clients; 101%; percentage argument must be less or equal to 100
          """)
  void aRefusedConfigSetChangesNothing(String name, String value, String reason) {
    assertThat(node.call("CONFIG", "SET", "timeout", "77", name, value).text())
        .isEqualTo("ERR CONFIG SET failed (possibly related to argument '%s') - %s", name, reason);
    assertThat(node.ask("CONFIG GET timeout")).isEqualTo("[timeout, 0]");
  }

  @Test
  void configSetTakesEffectAtOnce() throws IOException {
    node.ask("CONFIG SET maxclients 1 proto-max-bulk-len 1mb");

    assertThat(node.connect().receive().text()).isEqualTo("ERR max number of clients reached");
    assertThat(node.ask("SETRANGE k 1048576 x")).startsWith("ERR string exceeds maximum");
  }

  @Test
  void infoCountsWhatHappenedSinceTheReset() {
    List.of(
            "GET early",
            "CONFIG RESETSTAT",
            "SET a 1",
            "SET b x EX 999",
            "GET a",
            "GET c",
            "INCR b",
            "GET")
        .forEach(node::ask);

    assertThat(node.ask("INFO everything").lines())
        .contains(
            "redis_version:8.8.0",
            "tcp_port:" + node.endpoint().port(),
            "total_commands_processed:6",
            "total_error_replies:2",
            "keyspace_hits:1",
            "keyspace_misses:1")
        .anyMatch(
            line -> line.matches("cmdstat_get:calls=2,usec=.*,rejected_calls=1,failed_calls=0"))
        .anyMatch(
            line -> line.matches("cmdstat_incr:calls=1,usec=.*,rejected_calls=0,failed_calls=1"))
        .anyMatch(line -> line.startsWith("db0:keys=2,expires=1,"));
  }

  @Test
  void infoShowsTheSectionsAskedFor() {
    assertThat(node.ask("INFO")).contains("# Memory").doesNotContain("# Commandstats");
    assertThat(node.ask("INFO keyspace CLUSTER"))
        .isEqualTo("# Cluster\r\ncluster_enabled:0\r\n\r\n# Keyspace\r\n");
  }

  @Test
  void usedMemoryFollowsTheData() {
    node.ask("SETRANGE k 3145728 x");
    assertThat(node.ask("INFO memory")).containsPattern("used_memory_human:3\\.\\d\\dM");

    node.ask("DEL k");

    await()
        .untilAsserted(
            () ->
                assertThat(node.ask("INFO memory"))
                    .containsPattern("used_memory_human:[\\d.]+[BK]"));
    assertThat(node.ask("INFO memory")).containsPattern("used_memory_peak_human:3\\.\\d\\dM");
  }
}
