package dev.redoubt.server.scripting;

import static dev.redoubt.server.Patience.await;
import static dev.redoubt.server.TestNode.show;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.lua.value.LuaString;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the transcripts cannot tell, because Redis differs or more than one client is needed. */
class ScriptingTest {
  private final TestNode node = new TestNode();

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  @Test
  void theServerTableIsTheRedisTable() {
    assertThat(eval("return {server == redis, server.call('ping')}")).isEqualTo("[1, PONG]");
  }

  @Test
  void eachErrorIsCountedOnce() {
    eval("redis.call('set', 'k', 'v') redis.call('lpop', 'k')");
    eval("return redis.pcall('lpop', 'k')");
    eval("return redis.error_reply('MINE yes')");
    eval("redis.call('missing')");

    assertThat(node.ask("INFO errorstats").lines())
        .contains("errorstat_WRONGTYPE:count=2", "errorstat_MINE:count=1", "errorstat_ERR:count=1");
  }

  @Test
  void anErrorStaysOneLine() {
    assertThat(eval("error('a\\r\\n+OK', 0)")).startsWith("ERR a  +OK script: ");
    assertThat(node.ask("PING")).isEqualTo("PONG");
  }

  @Test
  void onlyScriptsThatWereNotLoadedAreEvictedAndTheOldestFirst() {
    String loaded = show(node.call("SCRIPT", "LOAD", "return 'loaded'"));
    for (int i = 0; i < 600; i++) {
      eval("return " + i);
      eval("return 'favourite'");
    }
    String others =
        Stream.of("return 'favourite'", "return 100", "return 101")
            .map(body -> RedisTable.sha1(LuaString.of(body)))
            .collect(Collectors.joining(" "));

    assertThat(node.ask("SCRIPT EXISTS " + loaded + " " + others)).isEqualTo("[1, 1, 0, 1]");
    assertThat(node.ask("INFO")).contains("number_of_cached_scripts:501", "evicted_scripts:101");
  }

  @Test
  void aScriptWakesBlockedClientsOnlyWhenItEnds() throws IOException {
    RespClient waiter = node.connect();
    waiter.send("BLPOP", "jobs", "0");
    waiter.flush();
    await().until(() -> node.ask("INFO clients").contains("blocked_clients:1"));

    assertThat(eval("redis.call('rpush', 'jobs', 'a') return redis.call('llen', 'jobs')"))
        .isEqualTo("1");
    assertThat(show(waiter.receive())).isEqualTo("[jobs, a]");
  }

  @Test
  void aScriptThatDeclaresNoWritesRunsWhileWritesArePaused() {
    node.ask("CLIENT PAUSE 600000 WRITE");
    assertThat(eval("#!lua flags=no-writes\nreturn 7")).isEqualTo("7");
  }

  @Test
  void librariesAreRestoredByEachPolicyOrNotAtAll() throws IOException {
    load("a", "f", 1);
    byte[] dump = node.call("FUNCTION", "DUMP").bytes();
    node.ask("FUNCTION FLUSH");
    load("b", "f", 2);

    assertThat(restore(dump, "REPLACE")).isEqualTo("ERR Function f already exists");
    assertThat(node.ask("FCALL f 0")).isEqualTo("2");
    assertThat(restore(dump, "FLUSH")).isEqualTo("OK");
    assertThat(node.ask("FCALL f 0")).isEqualTo("1");
    assertThat(restore(dump, "APPEND")).isEqualTo("ERR Library a already exists");
    load("b", "g", 3);
    assertThat(restore(dump, "REPLACE")).isEqualTo("OK");
    assertThat(node.ask("FCALL g 0")).isEqualTo("3");

    dump[5] ^= 1;
    assertThat(restore(dump, "FLUSH")).isEqualTo("ERR DUMP payload version or checksum are wrong");
  }

  private String eval(String script) {
    return show(node.call("EVAL", script, "0"));
  }

  private void load(String library, String function, int result) {
    String source =
        "#!lua name=%s\nredis.register_function('%s', function() return %s end)"
            .formatted(library, function, result);
    assertThat(show(node.call("FUNCTION", "LOAD", source))).isEqualTo(library);
  }

  private String restore(byte[] dump, String policy) throws IOException {
    RespClient client = node.connect();
    client.send(
        List.of(
            "FUNCTION".getBytes(UTF_8), "RESTORE".getBytes(UTF_8), dump, policy.getBytes(UTF_8)));
    return show(client.receive());
  }
}
