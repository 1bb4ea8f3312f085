package dev.redoubt.protocol.session;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * RESP2 cannot tell a message from a reply, so a connection that has subscriptions is held to the
 * few commands whose replies look like messages.
 */
public final class SubscribedMode {
  private static final Set<String> ALLOWED =
      Set.of(
          "subscribe",
          "unsubscribe",
          "psubscribe",
          "punsubscribe",
          "ssubscribe",
          "sunsubscribe",
          "ping",
          "quit",
          "reset");

  private SubscribedMode() {}

  /** The error for a command, named in lower case, that cannot run in this mode. */
  public static @Nullable String refusal(String command) {
    return ALLOWED.contains(command)
        ? null
        : "ERR Can't execute '"
            + command
            + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this"
            + " context";
  }

  /** Answers a {@code PING} of at most two words, whether or not the mode is on. */
  public static void ping(Args args, Reply reply, boolean inMode) {
    if (inMode) {
      reply.array(2);
      reply.bulk("pong");
    }
    if (args.count() == 2) {
      reply.bulk(args.get(1));
    } else if (inMode) {
      reply.bulk("");
    } else {
      reply.status("PONG");
    }
  }
}
