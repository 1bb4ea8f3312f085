package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.session.WebRequests;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.ClientOptions.Replies;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a client's request is refused, postponed, queued or run, and collects replies.
 */
final class Dispatcher {
  final Runner runner;
  final LentStrings lent;
  private final Engine engine;
  private final Availability availability;
  private final Journal journal;
  private final Outbox outbox;
  private final Timing timing;
  private final Reply reply;
  private final Call call;
  private final Runnable serveOthers;

  /** How much of the log the undelivered replies reveal. */
  private long revealed = LastWrites.NOTHING;

  private boolean hasReserved;

  /** {@code serveOthers} is what this thread does for other clients during a long command. */
  Dispatcher(Engine engine, Runnable serveOthers) {
    this.engine = engine;
    this.serveOthers = serveOthers;
    availability = engine.availability();
    journal = engine.journal();
    outbox = engine.outbox();
    timing = engine.timing();
    reply = new Reply(new NativeBuffer(engine.clientMemory().spares));
    lent = new LentStrings(reply, engine.keyspace());
    runner = new Runner(engine, reply);
    call = new Call(engine, reply, this, false);
  }

  /** The requests until {@link #endTurn} are this client's. */
  void beginTurn(Client client) {
    call.client = client;
    client.awaitsRoom = false;
    client.lastActiveMillis = engine.keyspace().now();
    reply.useResp3(client.isResp3());
    takePosts();
  }

  void endTurn() {
    timing.noteGap();
    outbox.deliver(call.client, reply, lent, revealed);
    revealed = LastWrites.NOTHING;
  }

  /** Loans escape the limit on a buffer's growth, so a reply that passes it is made of copies. */
  boolean mayBorrow(int length) {
    return !lent.isFull() && lent.replyBytes() + length <= outbox.maxReplyBytes(call.client);
  }

  /** Answers bytes that are no request, and ends the connection. */
  void reject(String error) {
    runner.fail(call.client, error);
    call.client.finish();
  }

  /** Says no if the request has to wait, in which case it must be offered again. */
  boolean dispatch(Args args, @Nullable Command command) {
    boolean wantsReply = call.client.options().replies == Replies.ON;
    boolean done = wantsReply ? answer(args, command) : answerSilently(args, command);
    takePosts();
    if (!lent.isEmpty() || reply.mark() > Outbox.PIECE_BYTES / 2) {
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
      lent.discardReplyFrom(replyStart);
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
      if (WebRequests.detect(args)) {
        discardReplies();
        client.finish();
      } else {
        refuse(UnknownCommand.describe(engine.commands(), args), false);
      }
      return true;
    }
    client.lastCommand = command;
    Transaction transaction = client.transaction();
    Transaction committed = transaction != null && isExec(command) ? transaction : null;
    String refusal = refusal(command, args, committed);
    if (client.hasPosts && client.options().replies == Replies.ON) {
      takePosts(); // A key that it tracks may have been evicted to admit the request.
    }
    if (refusal != null) {
      command.countRejection();
      refuse(refusal, isExec(command));
    } else if (availability.mayPostpone()
        && availability.postpones(
            client, command.mayWrite(args) || (committed != null && committed.mayWrite))) {
      return false;
    } else if (transaction != null && command.isQueued) {
      transaction.add(command, args);
      reply.status("QUEUED");
    } else {
      run(command, args, command.handler);
      engine.blocking().serveReadyKeys();
    }
    return true;
  }

  private @Nullable String refusal(Command command, Args args, @Nullable Transaction committed) {
    Client client = call.client;
    if (!command.takes(args.count())) {
      return CommandException.wrongArity(command).getMessage();
    }
    if (client.identity().mustSignIn() && !command.has(Flag.NO_AUTH)) {
      return Gate.NO_AUTH;
    }
    if (client.transaction() != null && command.has(Flag.NO_MULTI)) {
      return "ERR Command not allowed inside a transaction";
    }
    if (client.kind() == Client.Kind.PRIMARY) {
      return null;
    }
    if (!client.user().isUnrestricted()) {
      String denied = engine.access().refusal(client, command, args);
      if (denied != null) {
        return denied;
      }
    }
    if (client.listening().isListener()) {
      String unfit = client.listening().refusal(command, args, client.isResp3());
      if (unfit != null) {
        return unfit;
      }
    }
    String refusal = availability.admission(command, committed);
    return refusal != null || engine.isBusy()
        ? refusal
        : engine.room().admission(command, args, committed);
  }

  private static boolean isExec(Command command) {
    return command.name().equals("exec");
  }

  /** A refusal dooms the client's transaction, and a refused {@code EXEC} ends it. */
  private void refuse(String error, boolean isExec) {
    Client client = call.client;
    Transaction transaction = client.transaction();
    if (isExec) {
      client.discardTransaction();
      String cause = error.startsWith("ERR ") ? error.substring("ERR ".length()) : error;
      runner.fail(client, "EXECABORT Transaction discarded because of: " + cause);
      return;
    }
    if (transaction != null) {
      transaction.fail();
    }
    runner.fail(client, error);
  }

  /** Runs a command that no other encloses. What it writes is one unit of the log. */
  void run(Command command, Args args, Command.Handler handler) {
    journal.beginUnit();
    try {
      runner.run(call, command, args, handler);
    } catch (RuntimeException | Error e) {
      // With the unit left open, later writes would be acknowledged and never replicated.
      throw Halt.after(command.name(), e);
    }
    if (hasReserved) {
      hasReserved = false;
      engine.endReservation();
    }
    if (journal.endUnit()) {
      call.client.writtenOffset = journal.offset();
    }
    if (outbox.hasGate() && !journal.isInUnit()) {
      revealed = Math.max(revealed, outbox.lastWrites.endUnit(journal.offset()));
    }
    if (timing.hasAged()) {
      engine.readClock();
    }
  }

  /** As {@link Nesting#serveOthers}. */
  boolean serveOthers(String busyError) {
    hasReserved = true;
    if (engine.lend(busyError, serveOthers)) {
      return true;
    }
    // The data may be half-changed now. Nobody must learn of it, neither a replica nor a client.
    journal.abandonUnit();
    availability.pause(this, Availability.Pause.ALL);
    call.client.close();
    return false;
  }

  /** Forgets the replies so far. */
  void discardReplies() {
    lent.discardReplyFrom(0);
  }

  void release() {
    reply.buffer().release();
  }

  /** What was posted to the client goes between its replies, never into one. */
  private void takePosts() {
    if (call.client.hasPosts && outbox.movePosts(call.client, reply)) {
      revealed = journal.offset();
    }
  }
}
