package dev.redoubt.server.command.admin;

import dev.redoubt.server.engine.Availability.Pause;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Housekeeping;
import org.jspecify.annotations.Nullable;

/** {@code CLIENT PAUSE}. Pauses that overlap add up to the stricter kind and the later end. */
final class ClientPause {
  private Housekeeping.@Nullable Job timer;
  private Pause kind = Pause.WRITES;
  private long endMillis;

  void begin(Call call) {
    if (call.count() > 4) {
      throw new CommandException(
          "ERR unknown subcommand or wrong number of arguments for '"
              + call.arg(1).toLatin1()
              + "'. Try CLIENT HELP.");
    }
    boolean all = call.count() == 3 || call.arg(3).is("ALL");
    if (!all && !call.arg(3).is("WRITE")) {
      throw new CommandException("ERR CLIENT PAUSE mode must be WRITE or ALL");
    }
    endMillis = Math.max(endMillis, askedEnd(call));
    kind = all ? Pause.ALL : kind;
    Engine engine = call.engine();
    engine.availability().pause(this, kind);
    if (timer == null) {
      timer = () -> endIfDue(engine);
      engine.housekeeping().add(timer);
    }
  }

  void end(Engine engine) {
    if (timer != null) {
      engine.housekeeping().remove(timer);
      timer = null;
      kind = Pause.WRITES;
      endMillis = 0;
      engine.availability().resume(this);
    }
  }

  private boolean endIfDue(Engine engine) {
    if (engine.keyspace().now() >= endMillis) {
      end(engine);
    }
    return false;
  }

  private static long askedEnd(Call call) {
    long millis =
        call.integer(
            2, Long.MIN_VALUE, Long.MAX_VALUE, "ERR timeout is not an integer or out of range");
    if (millis < 0) {
      throw new CommandException("ERR timeout is negative");
    }
    if (millis > Long.MAX_VALUE - call.now()) {
      throw new CommandException("ERR timeout is out of range");
    }
    return call.now() + millis;
  }
}
