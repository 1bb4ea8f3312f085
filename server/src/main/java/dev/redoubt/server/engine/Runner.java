package dev.redoubt.server.engine;

import dev.redoubt.bytes.Glob;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Expiry;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.WrongTypeException;
import java.nio.BufferOverflowException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one admitted command, and then tells the log and the observers what it did. */
final class Runner {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  private final Engine engine;
  private final Keyspace keyspace;
  private final Journal journal;
  private final Outbox outbox;
  private final Timing timing;
  private final Reply reply;

  Runner(Engine engine, Reply reply) {
    this.engine = engine;
    this.keyspace = engine.keyspace();
    this.journal = engine.journal();
    this.outbox = engine.outbox();
    this.timing = engine.timing();
    this.reply = reply;
  }

  void run(Call call, Command command, Args args, Command.Handler handler) {
    Client client = call.client;
    Database database = client.database();
    long replyStart = reply.mark();
    call.command = command;
    call.args = args;
    call.loggedChanges = keyspace.changes();
    keyspace.setExpiry(
        client.kind() == Client.Kind.PRIMARY
            ? Expiry.IGNORE
            : engine.availability().expiry(command.writes));
    // A write's reply is no larger than the data, and a write must not be cut short.
    reply.buffer().limitGrowth(command.onlyReads ? outbox.maxReplyBytes(client) : Long.MAX_VALUE);
    long startNanos = timing.begin(command, args);
    try {
      RequestLimits.checkText(call);
      handler.run(call);
    } catch (RuntimeException | Error e) {
      recover(call, replyStart, e);
    }
    reply.buffer().limitGrowth(Long.MAX_VALUE);
    command.calls++;
    if (startNanos != Timing.UNTIMED) {
      timing.end(call, startNanos);
    }
    engine.stats().commands++;
    boolean changed = keyspace.changes() != call.loggedChanges;
    engine.stats().writes += changed && command.writes ? 1 : 0;
    journal.endCommand(database, command, args, changed);
    engine.observers().afterCommand(call);
    call.closeKeys();
  }

  private void recover(Call call, long replyStart, Throwable failure) {
    if (keyspace.changes() != call.loggedChanges) {
      throw Halt.after(call.command.name(), failure);
    }
    call.discardReplyFrom(replyStart);
    reply.buffer().limitGrowth(Long.MAX_VALUE);
    call.command.failedCalls++;
    switch (failure) {
      case CommandException e when e.isCounted() -> {
        tellPrimary(call, String.valueOf(e.getMessage()));
        reply.error(String.valueOf(e.getMessage()));
      }
      case CommandException _, WrongTypeException _, Glob.TooCostlyException _ ->
          fail(call, String.valueOf(failure.getMessage()));
      case BufferOverflowException _ -> {
        outbox.dropForHugeReply(call.client);
        fail(call, "ERR reply exceeds client-output-buffer-limit");
      }
      default -> {
        LOG.error("{} failed before it changed anything", call.command.name(), failure);
        fail(call, "ERR internal error, see the node's log");
      }
    }
  }

  private void fail(Call call, String error) {
    tellPrimary(call, error);
    answer(error);
  }

  /** A script answers for the errors of its own commands. */
  private static void tellPrimary(Call call, String error) {
    Call outer = call.outer();
    if (call.client.kind() == Client.Kind.PRIMARY
        && (outer == null || !outer.command.isScripting())) {
      call.client.connection().refused(error);
    }
  }

  void fail(Client client, String error) {
    if (client.kind() == Client.Kind.PRIMARY) {
      client.connection().refused(error);
    }
    answer(error);
  }

  private void answer(String error) {
    engine.stats().countError(error);
    reply.error(error);
  }
}
