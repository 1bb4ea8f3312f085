package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import java.util.Objects;

/**
 * Runs commands from inside another, for transactions and scripts.
 *
 * <p>They run as the same client, at the same instant, and never block. All their writes reach the
 * log as one transaction, in place of the outer command. The outer command must have no key open.
 */
public final class Nesting {
  private final Call outer;
  private final Call inner;
  private final Dispatcher dispatcher;

  Nesting(Call outer, Reply reply, Dispatcher dispatcher) {
    this.outer = outer;
    this.inner = new Call(outer.engine(), reply, dispatcher, true);
    this.dispatcher = dispatcher;
    inner.outer = outer;
  }

  /**
   * Adds the command's reply, or its error, to the outer call's. A script reads it back from there,
   * having chosen the protocol with {@link Reply#useResp3}, and then discards it.
   *
   * <p>The caller has checked the arity, and for a script {@link Access} and {@link
   * Availability#refusal}.
   */
  public void run(Command command, Args args) {
    inner.client = outer.client;
    dispatcher.runner.run(inner, command, args, command.handler);
    outer.loggedChanges = outer.keyspace().changes();
  }

  /** Runs a queued command, if the client still has the right to. */
  void run(Args args) {
    Command command = Objects.requireNonNull(outer.engine().commands().find(outer.client, args));
    String refusal = outer.engine().access().refusalAtExec(outer.client, command, args);
    Reply reply = outer.reply();
    long start = reply.mark();
    if (refusal == null) {
      run(command, args);
    } else {
      dispatcher.runner.fail(outer.client, refusal);
    }
    // The transaction must run to its end, but its replies need not pile up for nobody.
    Outbox outbox = outer.engine().outbox();
    if (dispatcher.lent.replyBytes() > outbox.maxReplyBytes(outer.client)) {
      outbox.dropForHugeReply(outer.client);
      outer.discardReplyFrom(start);
    }
  }

  /**
   * For a command that has run too long, between its nested commands: serves the other clients
   * once, without waiting. Until the command ends they get {@code busyError} for anything that is
   * not flagged {@code ALLOW_BUSY}. The call's arguments stay valid.
   *
   * @return false if the node is stopping, when the command should give up
   */
  public boolean serveOthers(String busyError) {
    return dispatcher.serveOthers(busyError);
  }
}
