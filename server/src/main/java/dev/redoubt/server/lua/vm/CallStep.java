package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** Calls a function and leaves its results in a slot. */
public final class CallStep extends Step {
  /** What becomes of the results. After a tail call of a Lua function, no next step is run. */
  public enum Use {
    FIRST,
    ALL,
    TAIL
  }

  private final Site site;
  private final Node function;
  private final Operands arguments;
  private final int slot;
  private final Use use;

  public CallStep(Site site, Node function, Operands arguments, int slot, Use use) {
    this.site = site;
    this.function = function;
    this.arguments = arguments;
    this.slot = slot;
    this.use = use;
  }

  @Override
  @Nullable Step run(Frame frame) {
    Object callee = function.value(frame);
    if (callee instanceof Closure closure && fits(closure.prototype)) {
      frame.line = site.line();
      Frame called = new Frame(frame.machine, closure);
      for (int i = 0; i < arguments.fixed.length; i++) {
        called.slots[i] = arguments.fixed[i].value(frame);
      }
      return enter(frame, called);
    }
    @Nullable Object[] values = arguments.values(frame);
    frame.line = site.line();
    if (!(callee instanceof LuaFunction)) {
      values = Values.prepend(callee, values);
      callee = frame.machine.operators.caller(site, callee);
    }
    return callee instanceof Builtin builtin
        ? callBuiltin(frame, builtin, values)
        : enter(frame, new Frame(frame.machine, (Closure) callee).take(values));
  }

  void deliver(Frame frame, @Nullable Object results) {
    frame.slots[slot] = use == Use.FIRST ? Values.first(results) : results;
  }

  /** Whether the arguments can go straight into the parameters. */
  private boolean fits(Prototype prototype) {
    return arguments.rest == null && arguments.fixed.length <= prototype.parameters();
  }

  private @Nullable Step enter(Frame frame, Frame called) {
    frame.line = site.line();
    if (use == Use.TAIL) {
      called.replace(frame);
    } else {
      called.stackOn(frame, Frame.Entry.CALL);
      frame.waitFor(this);
    }
    frame.machine.top = called;
    return null;
  }

  private @Nullable Step callBuiltin(Frame frame, Builtin builtin, @Nullable Object[] values) {
    Object results = frame.machine.callBuiltin(site, builtin, values);
    boolean yielded = frame.machine.top == null;
    if (yielded) {
      frame.waitFor(this);
      return null;
    }
    deliver(frame, results);
    return next;
  }
}
