package dev.redoubt.server.introspection;

import dev.redoubt.server.engine.Engine;

/** All the commands of this package. */
public final class Introspection {
  private Introspection() {}

  public static void declare(Engine engine) {
    Monitors.declare(engine);
    SlowLog.declare(engine);
    LatencyCommands.declare(engine);
    CommandStats.declare(engine);
    MemoryCommands.declare(engine.commands());
    DebugCommands.declare(engine.commands());
  }
}
