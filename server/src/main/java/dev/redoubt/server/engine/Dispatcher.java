package dev.redoubt.server.engine;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.OutOfScope;
import dev.redoubt.server.engine.ClientOptions.Replies;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Expiry;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.WrongTypeException;
import java.nio.BufferOverflowException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes requests through all that surrounds a handler: the checks before, the log after. */
final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /** An error quotes no more of a request than this. */
  private static final int QUOTED_BYTES = 128;

  private final Engine engine;
  private final Keyspace keyspace;
  private final Availability availability;
  private final Outbox outbox;
  private final Reply reply = new Reply();
  private final Call call;

  /** How much of the log the undelivered replies reveal. */
  private long revealed = LastWrites.NOTHING;

  Dispatcher(Engine engine) {
    this.engine = engine;
    keyspace = engine.keyspace();
    availability = engine.availability();
    outbox = engine.outbox();
    call = new Call(engine, reply);
  }

  /** The requests until {@link #endTurn} are this client's. */
  void beginTurn(Client client) {
    call.client = client;
    client.lastActiveMillis = keyspace.now();
    client.unreadBytes = client.requests().unreadBytes();
    reply.useResp3(client.isResp3());
  }

  void endTurn() {
    outbox.deliver(call.client, reply, revealed);
    revealed = LastWrites.NOTHING;
  }

  /** Answers bytes that are no request, and ends the connection. */
  void reject(String error) {
    fail(error);
    call.client.finish();
  }

  /** Says no if the request has to wait, in which case it must be offered again. */
  boolean dispatch(Args args, @Nullable Command command) {
    boolean wantsReply = call.client.options().replies == Replies.ON;
    boolean done = wantsReply ? answer(args, command) : answerSilently(args, command);
    if (reply.mark() > Outbox.PIECE_BYTES / 2) {
      endTurn();
    }
    return done;
  }

  /** For {@code CLIENT REPLY}. A command that turns replies on again keeps its own. */
  private boolean answerSilently(Args args, @Nullable Command command) {
    ClientOptions options = call.client.options();
    if (options.replies == Replies.SKIP_NEXT) {
      options.replies = Replies.SKIP_THIS;
    }
    long replyStart = reply.mark();
    if (!answer(args, command)) {
      return false;
    }
    if (options.replies != Replies.ON) {
      reply.discardFrom(replyStart);
      call.client.answerIsUnwanted = call.client.isSuspended();
    }
    if (options.replies == Replies.SKIP_THIS) {
      options.replies = Replies.ON;
    }
    return true;
  }

  private boolean answer(Args args, @Nullable Command command) {
    Client client = call.client;
    if (command == null) {
      fail(unknown(args));
      return true;
    }
    String refusal = refusal(client, command, args);
    if (refusal != null) {
      command.rejectedCalls++;
      fail(refusal);
      return true;
    }
    if (client.kind() == Client.Kind.PRIMARY) {
      keyspace.setExpiry(Expiry.IGNORE);
    } else if (availability.postpones(client, command)) {
      return false;
    } else {
      keyspace.setExpiry(availability.expiry(command.writes));
    }
    run(client, command, args);
    return true;
  }

  void release() {
    reply.buffer().release();
  }

  private @Nullable String refusal(Client client, Command command, Args args) {
    if (!command.takes(args.count())) {
      return CommandException.wrongArity(command).getMessage();
    }
    if (!client.isAuthenticated()
        && !command.has(Flag.NO_AUTH)
        && engine.gate().requiresPassword()) {
      return Gate.NO_AUTH;
    }
    return client.kind() == Client.Kind.PRIMARY ? null : availability.refusal(command);
  }

  private void run(Client client, Command command, Args args) {
    Database database = client.database();
    long changesBefore = keyspace.changes();
    long replyStart = reply.mark();
    call.command = command;
    call.args = args;
    client.lastCommand = command;
    // A write's reply is no larger than the data, and a write must not be cut short.
    reply.buffer().limitGrowth(command.writes ? Long.MAX_VALUE : outbox.limitBytes());
    try {
      command.handler.run(call);
    } catch (RuntimeException | Error e) {
      if (keyspace.changes() != changesBefore) {
        throw Engine.halt(command.name(), e);
      }
      reply.discardFrom(replyStart);
      explain(command, e);
    }
    command.calls++;
    engine.stats().commands++;
    boolean changed = keyspace.changes() != changesBefore;
    engine.journal().endCommand(database, args.encoded(), changed);
    if (changed) {
      client.writtenOffset = engine.journal().offset();
    }
    if (outbox.hasGate()) {
      long shown = outbox.lastWrites.afterCommand(keyspace, engine.journal().offset());
      revealed = Math.max(revealed, shown);
    }
    keyspace.closeEntries();
    if (!command.isBrief) {
      engine.readClock();
    }
  }

  private void explain(Command command, Throwable failure) {
    command.failedCalls++;
    switch (failure) {
      case CommandException _, WrongTypeException _ -> fail(String.valueOf(failure.getMessage()));
      case BufferOverflowException _ -> outbox.dropSlowReader(call.client);
      default -> {
        LOG.error("{} failed before it changed anything", command.name(), failure);
        fail("ERR internal error, see the node's log");
      }
    }
  }

  private void fail(String error) {
    if (call.client.kind() == Client.Kind.PRIMARY) {
      LOG.error("A write from the primary was refused, so the data may differ: {}", error);
    }
    engine.stats().errorReplies++;
    reply.buffer().limitGrowth(Long.MAX_VALUE);
    reply.error(error);
  }

  private String unknown(Args args) {
    String name = quote(args.get(0), QUOTED_BYTES);
    if (engine.commands().hasCommand(args.get(0))) {
      return "ERR unknown subcommand '%s'. Try %s HELP."
          .formatted(quote(args.get(1), QUOTED_BYTES), Ascii.toUpperCase(name));
    }
    Optional<String> feature = OutOfScope.featureOf(name);
    if (feature.isPresent()) {
      return "ERR unknown command '" + name + "': Redoubt does not support " + feature.get();
    }
    StringBuilder rest = new StringBuilder();
    for (int i = 1; i < args.count() && rest.length() < QUOTED_BYTES; i++) {
      String word = quote(args.get(i), QUOTED_BYTES - rest.length());
      rest.append('\'').append(word).append("' ");
    }
    return "ERR unknown command '"
        + name
        + (rest.isEmpty() ? "'" : "', with args beginning with: " + rest);
  }

  private static String quote(Slice word, int maxBytes) {
    return new Slice().set(word.address(), Math.min(word.length(), maxBytes)).toCString();
  }
}
