package dev.redoubt.server.lua.vm;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.server.lua.Sandbox;
import dev.redoubt.server.lua.compiler.LuaCompiler;
import dev.redoubt.server.lua.library.BaseLibrary;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.Meter;
import dev.redoubt.server.lua.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs scripts with every step made hot at its first run. Between them they use every node. */
class SpecializerTest {
  private final Machine hot = machine(new Specializer(1, 1, Runnable::run), () -> {});

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          local s = 0 for i = 1, 100 do s = s + i % 7 * 2 - -1 end return s | 694
          local s = '' for i = 1, 3 do i = i * 2 s = s .. i end return s | 246
          local t = {} for i = 1, 3 do t[i] = function() return i end end return t[1]() + t[3]() | 4
          local n, i = 0, 0 while i < 9 and not (n == 5) do i = i + 1 n = i end return n > 4 | true
          local t = {1, x = 2, [5] = 3} local n = #{1, 2} for _, v in pairs(t) do n = n + v end return n | 8
          local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) end return f(12) | 144
          local function f(a, b) return b end f(1, 2) return f(1) | nil
          local function f(n) if n == 0 then return 0 end return f(n - 1) end return f(50000) | 0
          local function f(...) return arg.n end local function g(...) return f((...), ...) end return g(1, 2) | 3
          local n = 0 for w in ('a bc'):gmatch('%a+') do n = n + #w end return n | 3
          local c = coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end) c() c() return c() | 3
          local t = setmetatable({}, {__add = function() return 7 end}) return (t + 1) * '2' | 14
          local function f() g = 1 end pcall(f) return select(2, pcall(f)) | test:1: Attempt to modify a readonly table
          local function f() f() end return select(2, pcall(f)) | test:1: stack overflow
          local function f() local a = 1 a = a + 1 local _, e = pcall(f) error(e, 0) end return select(2, pcall(f)) | C stack overflow
          """)
  void aHotScriptGivesWhatAColdOneDoes(String source, String expected) {
    Machine cold = machine(new Specializer(), () -> {});
    assertThat(result(cold, compile(source))).isEqualTo(expected);

    Closure script = compile(source);
    assertThat(result(hot, script)).isEqualTo(expected);
    assertThat(result(hot, script)).isEqualTo(expected);
    assertThat(script.prototype.start().hot).isNotNull();
    assertThat(steps(script)).allMatch(step -> step.samples == 0 || step.hot != null);
  }

  @Test
  void aHotLoopCanBeStopped() {
    Machine watched =
        machine(
            new Specializer(1, 1, Runnable::run),
            () -> {
              throw new CancellationException();
            });
    Closure script = compile("local n = 0 while true do n = n + 1 end");
    assertThatThrownBy(() -> watched.call(script)).isInstanceOf(CancellationException.class);
  }

  @Test
  void aLoopThatRunsLongBecomesHot() {
    Machine usual = machine(new Specializer(), () -> {});
    Closure script = compile("local n = 0 for i = 1, 1200000 do n = n + 1 end return n");
    assertThat(result(usual, script)).isEqualTo("1200000");
    await().until(() -> steps(script).stream().filter(step -> step.hot != null).count() == 2);
  }

  @Test
  void copiesStopAtTheirLimit() {
    Closure script = compile("local n = 0 " + "n = n + 1 ".repeat(1000) + "return n");
    assertThat(result(hot, script)).isEqualTo("1000");
    assertThat(steps(script).stream().filter(step -> step.hot != null).count())
        .isBetween(500L, 700L);
  }

  private static Machine machine(Specializer specializer, Runnable watchdog) {
    Machine machine = new Machine(new Meter(watchdog), specializer);
    machine.useGlobals(Sandbox.seal(Sandbox.standardGlobals(machine)));
    return machine;
  }

  private static Closure compile(String source) {
    return LuaCompiler.compile(LuaString.of(source), "=test", new Meter(() -> {}));
  }

  private static String result(Machine machine, Closure script) {
    return BaseLibrary.describe(Values.first(machine.call(script))).toString();
  }

  private static List<Step> steps(Closure script) {
    List<Step> steps = new ArrayList<>(List.of(script.prototype.start()));
    for (int i = 0; i < steps.size(); i++) {
      for (Step other : new Step[] {steps.get(i).next, steps.get(i).alternative}) {
        if (other != null && !steps.contains(other)) {
          steps.add(other);
        }
      }
    }
    return steps;
  }
}
