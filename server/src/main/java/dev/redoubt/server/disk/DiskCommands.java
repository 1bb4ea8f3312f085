package dev.redoubt.server.disk;

import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.introspection.DebugCommands;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The commands that save and reload. */
public final class DiskCommands {
  private final Disk disk;

  private DiskCommands(Disk disk) {
    this.disk = disk;
  }

  public static void declare(Engine engine, Disk disk) {
    DiskCommands commands = new DiskCommands(disk);
    CommandFamily server = engine.commands().family("server");
    server
        .command("SAVE", "Saves a snapshot, serving nobody meanwhile.")
        .flags(Flag.ADMIN, Flag.NOSCRIPT, Flag.NO_MULTI)
        .runs(commands::save);
    server
        .command("BGSAVE [SCHEDULE]", "Saves a snapshot in the background.")
        .flags(Flag.ADMIN, Flag.NOSCRIPT)
        .runs(commands::bgsave);
    server
        .command("LASTSAVE", "Tells when the last snapshot was saved, in Unix seconds.")
        .flags(Flag.LOADING, Flag.STALE, Flag.FAST)
        .categories(Category.ADMIN, Category.DANGEROUS)
        .runs(call -> call.reply().integer(disk.saver.savedAtSeconds()));
    server
        .command("BGREWRITEAOF", "Shortens the append-only log in the background.")
        .flags(Flag.ADMIN, Flag.NOSCRIPT)
        .runs(commands::bgrewriteaof);
    DebugCommands.add(
        server, "RELOAD", "Saves a snapshot and loads it.", call -> commands.reload(call, false));
    DebugCommands.add(
        server, "LOADAOF", "Loads the append-only log.", call -> commands.reload(call, true));
    engine.answerFlushAllWith(commands::afterFlushAll);
  }

  private void save(Call call) {
    requireNoSave();
    String failure = disk.saver.saveNow();
    disk.guardWrites();
    if (failure != null) {
      throw new CommandException("ERR Cannot save a snapshot: " + failure);
    }
    call.reply().ok();
  }

  private void bgsave(Call call) {
    if (call.count() > 2 || (call.count() == 2 && !call.arg(1).is("SCHEDULE"))) {
      throw CommandException.syntax();
    }
    requireNoSave();
    disk.saver.saveInBackground();
    call.reply().status("Background saving " + startedOrScheduled(call));
  }

  private void requireNoSave() {
    disk.saver.settle();
    if (disk.saver.isSaving()) {
      throw new CommandException("ERR Background save already in progress");
    }
  }

  private void bgrewriteaof(Call call) {
    if (disk.rewriter.isRewriting()) {
      throw new CommandException("ERR Background append only file rewriting already in progress");
    }
    disk.rewriter.rewrite();
    call.reply().status("Background append only file rewriting " + startedOrScheduled(call));
  }

  private static String startedOrScheduled(Call call) {
    return call.isNested() ? "scheduled" : "started";
  }

  /** With no log, the old snapshot would bring the data back, so the reply waits for a new one. */
  private void afterFlushAll(Call call) {
    Client client = call.client();
    boolean saves = disk.saver.hasRules() && !call.engine().availability().isLoading();
    if (saves
        && !disk.durability().isOn()
        && !call.isNested()
        && client.kind() == Client.Kind.NORMAL) {
      client.suspend(() -> {});
      disk.saver.saveThen(() -> client.resume(Reply::ok));
      return;
    }
    if (saves) {
      disk.saver.saveThen(() -> {});
    }
    call.reply().ok();
  }

  /** It happens after the command, lest the loading count as the command's writes. */
  private void reload(Call call, boolean fromLog) {
    if (call.isNested()) {
      throw new CommandException("ERR Command not allowed inside a transaction");
    }
    Client client = call.client();
    Engine engine = call.engine();
    client.suspend(() -> {});
    engine
        .housekeeping()
        .once(
            () -> {
              String obstacle = obstacleToReload(engine, fromLog);
              if (obstacle != null) {
                client.resume(reply -> reply.error("ERR Cannot reload: " + obstacle));
                return;
              }
              try {
                disk.reload(fromLog);
              } catch (IOException e) {
                throw Halt.after("reloading", e);
              } catch (Loader.Abandoned e) {
                return;
              }
              client.resume(Reply::ok);
            });
  }

  private @Nullable String obstacleToReload(Engine engine, boolean fromLog) {
    if (engine.availability().isLoading()) {
      return "the node is loading";
    }
    if (fromLog) {
      disk.rewriter.finish();
      return disk.completeLog() ? null : "the log is off, or cannot be written";
    }
    return disk.saver.saveNow();
  }
}
