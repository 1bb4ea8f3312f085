package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.session.SubscribedMode;
import org.jspecify.annotations.Nullable;

/** What a client hears without asking each time. The features that post to it keep this true. */
public final class Listening {
  public int channels;
  public int patterns;
  public int shardChannels;
  public boolean monitors;

  /** Its letters in {@code CLIENT LIST} that are about client-side caching. */
  public String trackingFlags = "";

  /** The client that gets its invalidations: 0 for itself, and -1 while it has none. */
  public long redirect = -1;

  Listening() {}

  public boolean isSubscribed() {
    return (channels | patterns | shardChannels) != 0;
  }

  /** Whether it may stay silent for ever, and may be kept from some commands. */
  boolean isListener() {
    return isSubscribed() || monitors;
  }

  /** The error that a listener gets for this command, if any. */
  @Nullable String refusal(Command command, Args args, boolean resp3) {
    if (monitors && (command.reads || command.mayWrite(args))) {
      return "ERR Replica can't interact with the keyspace";
    }
    return resp3 || !isSubscribed() ? null : SubscribedMode.refusal(command.name());
  }
}
