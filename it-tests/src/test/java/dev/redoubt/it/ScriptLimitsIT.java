package dev.redoubt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Scripts that want more heap or stack than there is, on a real process that could die of it. */
class ScriptLimitsIT {
  private static final String WRITE_FIRST = "redis.call('incr', 'runs') ";

  private static final List<String> GREEDY =
      List.of(
          "return ('x'):rep(2^31 - 1)",
          "local s = 'x' while true do s = s .. s end",
          "local t = {} for i = 1, 1 / 0 do t[i] = i end",
          "local t = {} for i = 1, 1 / 0 do t['k' .. i] = ('x'):rep(60000) end",
          "local t while true do t = {t} end",
          "local f while true do local g = f f = function() return g end end",
          "local function f(...) return 1 + f(1, ...) end f()",
          "local t = {} for i = 1, 1 / 0 do t[i] = coroutine.wrap(function() end) end",
          "local s = ('x'):rep(1e5) return s:gsub('.', s)",
          "local t = {('x'):rep(1e3)} for i = 1, 40 do t = {t, t} end return t",
          "local t = {1} for i = 1, 40 do t = {t, t} end return cjson.encode(t)",
          "return cjson.decode('[' .. ('{},'):rep(3e6) .. '1]')",
          "return cmsgpack.unpack('\\221\\0\\255\\0\\0' .. ('\\144'):rep(1e7))",
          "assert(loadstring(('x = {} '):rep(1e6)))",
          "redis.call('setrange', 'large', 1e8, 'x') return redis.call('get', 'large')");

  /** Each runs at the bottom of the deepest nesting that a script can reach. */
  private static final Map<String, String> DEEP =
      Map.of(
          "loadstring('return 1' .. ('+x'):rep(1e5))", "too many syntax levels",
          "loadstring('return x' .. ('(1)'):rep(1e5))", "too many syntax levels",
          "loadstring('return x' .. (':m()'):rep(1e5))", "too many syntax levels",
          "loadstring('return ' .. ('{'):rep(1e5))", "too many syntax levels",
          "loadstring(('return function() '):rep(1e5))", "too many syntax levels",
          "pcall(string.find, ('a'):rep(1e5), ('a?'):rep(1e5))", "too complex",
          "pcall(cjson.decode, ('{\"a\":'):rep(1e5))", "too many nested",
          "pcall(cjson.encode, cycle)", "excessive nesting",
          "pcall(cmsgpack.unpack, ('\\145'):rep(1e5))", "stack overflow");

  private static final String AT_THE_BOTTOM =
      """
      local cycle, object = {}, {}
      cycle.cycle = cycle
      local function attempt() return ATTEMPT end
      setmetatable(object, {__index = function(_, level)
        if level == 0 then return select(2, attempt()) end
        return '' .. ('' .. ('' .. ('' .. object[level - 1] .. '') .. '') .. '') .. ''
      end})
      return object[196]
      """;

  @RegisterExtension static final Processes processes = new Processes();

  private static Server node;

  @BeforeAll
  static void start() {
    node = processes.nodeOnJvm("-Xmx96m");
  }

  @Test
  void aScriptThatFillsTheHeapCanStillRaiseALongError() {
    String script =
        """
        local raised, kept = {err = 'MINE ' .. ('x'):rep(65536)}, {}
        pcall(function() for i = 1, 1 / 0 do kept[i] = ('x'):rep(60000) end end)
        error(raised)
        """;
    assertThat(node.call("EVAL", script, "0").text()).startsWith("MINE xxx");
  }

  @Test
  void aScriptThatWantsTooMuchMemoryGetsAnError() {

    for (String script : GREEDY) {

      RespValue reply = node.call("EVAL", WRITE_FIRST + script, "0");

      assertThat(reply.text()).as(script).contains("not enough memory");
    }
    assertThat(node.call("GET", "runs").number()).isEqualTo(GREEDY.size());
    assertThat(node.call("EVAL", "return #('x'):rep(1e7)", "0").number()).isEqualTo(10_000_000);
  }

  @Test
  void aScriptThatNestsTooDeeplyGetsAnError() {

    DEEP.forEach(
        (attempt, error) ->
            assertThat(node.call("EVAL", AT_THE_BOTTOM.replace("ATTEMPT", attempt), "0").text())
                .as(attempt)
                .contains(error));
  }
}
