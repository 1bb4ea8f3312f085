package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.Reference;
import org.jspecify.annotations.Nullable;

/** A stack of frames that can be set aside and resumed. It needs no thread. */
public final class Coroutine implements Reference {
  /** A coroutine is normal while one that it resumed is running. */
  private enum State {
    SUSPENDED,
    ACTIVE,
    DEAD
  }

  private final Machine machine;
  private final Closure body;
  private State state = State.SUSPENDED;
  private @Nullable Frame yieldedFrom;
  private int nestingWhenResumed;

  public Coroutine(Machine machine, Closure body) {
    this.machine = machine;
    this.body = body;
  }

  @Override
  public String typeName() {
    return "thread";
  }

  public String status() {
    return switch (state) {
      case SUSPENDED -> "suspended";
      case ACTIVE -> equals(machine.coroutine) ? "running" : "normal";
      case DEAD -> "dead";
    };
  }

  /** Runs until it yields or returns, and gives those values. Its error is thrown. */
  public @Nullable Object resume(@Nullable Object[] arguments) {
    if (state != State.SUSPENDED) {
      throw LuaError.plain("cannot resume " + status() + " coroutine");
    }
    Frame resumer = machine.top;
    Coroutine outer = machine.coroutine;
    machine.nest(Site.BUILTIN);
    nestingWhenResumed = machine.nesting;
    machine.coroutine = this;
    state = State.ACTIVE;
    try {
      return machine.run(wake(arguments));
    } finally {
      state = yieldedFrom == null ? State.DEAD : State.SUSPENDED;
      machine.nesting--;
      machine.coroutine = outer;
      machine.top = resumer;
    }
  }

  /** Suspends the running coroutine as soon as the calling built-in function returns. */
  public static void suspend(Machine machine, @Nullable Object[] values) {
    Coroutine running = machine.coroutine;
    if (running == null || machine.nesting != running.nestingWhenResumed) {
      throw LuaError.plain("attempt to yield across metamethod/C-call boundary");
    }
    running.yieldedFrom = machine.top;
    machine.outcome = values;
    machine.top = null;
  }

  private Frame wake(@Nullable Object[] arguments) {
    Frame frame = yieldedFrom;
    yieldedFrom = null;
    if (frame == null) {
      frame = new Frame(machine, body).take(arguments);
      frame.stackOn(null, Frame.Entry.BUILTIN);
    } else {
      frame.receive(arguments);
    }
    return frame;
  }
}
