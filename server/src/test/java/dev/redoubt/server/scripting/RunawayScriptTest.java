package dev.redoubt.server.scripting;

import static dev.redoubt.server.Patience.await;
import static dev.redoubt.server.TestNode.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunawayScriptTest {
  private final TestNode node = new TestNode("--busy-reply-threshold", "10");

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while true do end",
        "repeat until false",
        "for i = 1, 1 / 0 do end",
        "for _ in function() return 1 end do end",
        "local function f() return f() end f()",
        "local function f() while true do pcall(f) end end f()",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do xpcall(error, function() while true do end end) end",
        "while true do redis.call('ping') end",
        "redis.call('publish', 'news', 'no write') while true do end",
        "string.find(('a'):rep(100), ('a-'):rep(30) .. 'b')",
        "string.find(('a'):rep(4e6), ('a'):rep(2e6) .. 'ba', 1, true)",
        "string.gsub(('('):rep(4e6), '%b()', '')",
        "local t = {} for i = 1, 1e6 do t[i] = i % 7 end while true do table.sort(t) end",
        "local a, b = ('x'):rep(1e7), ('x'):rep(1e7) while a == b do end",
        "local text = cjson.encode{('x'):rep(1e6):byte(1, 7000)} while cjson.decode(text) do end",
        "load(function() return ' ' end) while true do end"
      })
  void yieldsToScriptKill(String script) throws IOException {
    RespClient runner = start("EVAL", script, "0");

    assertThat(node.ask("FUNCTION KILL")).startsWith("BUSY").contains("SCRIPT KILL");
    assertThat(node.ask("SCRIPT KILL")).isEqualTo("OK");

    assertThat(show(runner.receive())).startsWith("ERR Script killed by user with SCRIPT KILL...");
    assertThat(show(runner.call("EVAL", "return 'fresh'", "0"))).isEqualTo("fresh");
    assertThat(node.ask("SCRIPT KILL")).startsWith("NOTBUSY");
  }

  @Test
  void aFunctionIsListedAndKilledAsOne() throws IOException {
    node.call(
        "FUNCTION",
        "LOAD",
        "#!lua name=a\nredis.register_function('spin', function() while true do end end)");
    RespClient runner = start("FCALL", "spin", "0", "x");

    assertThat(node.ask("FUNCTION STATS")).contains("[name, spin, command, [FCALL, spin, 0, x],");
    assertThat(node.ask("SCRIPT KILL")).startsWith("BUSY").contains("FUNCTION KILL");
    assertThat(node.ask("FUNCTION KILL")).isEqualTo("OK");
    assertThat(show(runner.receive())).endsWith("script: spin, on @user_function:2.");
  }

  @Test
  void aScriptThatHasWrittenEndsOnlyWithTheNode() throws IOException {
    RespClient runner = start("EVAL", "redis.call('set', 'k', 1) while true do end", "0");

    assertThat(node.ask("SCRIPT KILL")).startsWith("UNKILLABLE");
    assertThat(node.ask("GET k")).startsWith("BUSY");

    node.service().close();
    assertThatThrownBy(runner::receive).isInstanceOf(IOException.class);
  }

  @Test
  void aScriptThatIsNeverCalledSlowStillEndsWithTheNode() throws IOException {
    node.ask("CONFIG SET busy-reply-threshold 0");
    RespClient runner = node.connect();
    runner.send("EVAL", "while true do end", "0");
    runner.flush();
    await()
        .until(
            () ->
                Thread.getAllStackTraces().values().stream()
                    .flatMap(Arrays::stream)
                    .anyMatch(frame -> frame.getClassName().startsWith("dev.redoubt.server.lua")));

    node.service().close();
    assertThatThrownBy(runner::receive).isInstanceOf(IOException.class);
  }

  @Test
  void aLibraryThatNeverFinishesLoadingIsRefused() {
    assertThat(show(node.call("FUNCTION", "LOAD", "#!lua name=a\nwhile true do end")))
        .isEqualTo("ERR Error registering functions: ERR FUNCTION LOAD timeout");
  }

  private RespClient start(String... request) throws IOException {
    RespClient runner = node.connect();
    runner.send(request);
    runner.flush();
    await().until(() -> node.ask("PING").startsWith("BUSY"));
    return runner;
  }
}
