package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One call of a Lua function. */
final class Frame {
  /** What made the call. All but a {@link FunctionCall} wait for its results in Java. */
  enum Entry {
    CALL,
    OPERATOR,
    BUILTIN
  }

  private static final int MAX_DEPTH = 20_000;

  final Machine machine;
  final Closure closure;

  /** Parameters, then other variables and intermediate values. Some may be {@link Register}s. */
  final @Nullable Object[] slots;

  @Nullable Object[] varargs = Values.NONE;
  @Nullable Frame caller;
  Entry entry = Entry.CALL;
  long tailCalls;

  /** Kept up only where something may ask: at calls, laps of a loop and errors. */
  int line;

  @Nullable Step resumeAt;

  /** The latest value that {@link #unbox} set aside. */
  @Nullable Object aside;

  private @Nullable Frame latestCallee;
  private int awaitedSlot;
  private boolean awaitsAll;
  private int depth;

  Frame(Machine machine, Closure closure) {
    this.machine = machine;
    this.closure = closure;
    this.slots = new Object[closure.prototype.slots()];
    start();
  }

  /** The frame for a call from this one. Calling the same function again reuses its frame. */
  Frame callee(Closure called) {
    if (latestCallee != null && latestCallee.closure.equals(called)) {
      latestCallee.start();
    } else {
      latestCallee = new Frame(machine, called);
    }
    return latestCallee;
  }

  Frame take(@Nullable Object[] arguments) {
    Prototype prototype = closure.prototype;
    int named = Math.min(arguments.length, prototype.parameters());
    for (int i = 0; i < named; i++) {
      slots[i] = arguments[i];
    }
    if (prototype.takesVarargs() && arguments.length > named) {
      varargs = named == 0 ? arguments : Arrays.copyOfRange(arguments, named, arguments.length);
    }
    return this;
  }

  void stackOn(@Nullable Frame below, Entry how) {
    caller = below;
    entry = how;
    if (below != null) {
      depth = below.depth + 1;
      if (depth == MAX_DEPTH) {
        throw machine.failure(new Site(below.line), "stack overflow");
      }
    }
  }

  void replace(Frame finished) {
    caller = finished.caller;
    entry = finished.entry;
    depth = finished.depth;
    tailCalls = finished.tailCalls + 1;
    finished.clear();
  }

  /** Stops until {@link #receive} brings one result or all for a slot, to go on at {@code next}. */
  void waitFor(int slot, boolean all, @Nullable Step next) {
    awaitedSlot = slot;
    awaitsAll = all;
    resumeAt = next;
  }

  void receive(@Nullable Object results) {
    keep(awaitedSlot, awaitsAll, results);
  }

  void keep(int slot, boolean all, @Nullable Object results) {
    slots[slot] = all ? results : Values.first(results);
  }

  void finish(@Nullable Object results) {
    if (entry == Entry.CALL) {
      requireNonNull(caller).receive(results);
      machine.top = caller;
      clear();
    } else {
      machine.outcome = results;
      machine.top = null;
    }
  }

  @Nullable Object read(int slot) {
    Object content = slots[slot];
    return content instanceof Register register ? register.value() : content;
  }

  /** A number as it is. NaN and every other value are set aside, and NaN stands for them. */
  double unbox(@Nullable Object value) {
    if (value instanceof Double number && !number.isNaN()) {
      return number;
    }
    aside = value;
    return Double.NaN;
  }

  /** Pays for one lap of a loop. */
  void lap(int loopLine, int weight) {
    line = loopLine;
    machine.meter.spend(weight);
  }

  private void start() {
    machine.meter.spend(closure.prototype.weight());
    resumeAt = closure.prototype.start();
    line = 0;
  }

  /** The caller keeps the frame, but must not keep its values. */
  private void clear() {
    Arrays.fill(slots, null);
    aside = null;
  }
}
