package dev.redoubt.server.engine;

import dev.redoubt.protocol.session.SubscribedMode;
import org.jspecify.annotations.Nullable;

/** What a client hears without asking each time. The features that post to it keep this true. */
public final class Listening {
  public int channels;
  public int patterns;
  public int shardChannels;

  Listening() {}

  public boolean isSubscribed() {
    return (channels | patterns | shardChannels) != 0;
  }

  /** Whether it may stay silent for ever, and may be kept from some commands. */
  boolean isListener() {
    return isSubscribed();
  }

  /** The error that a listener gets for this command, if any. */
  @Nullable String refusal(Command command, boolean resp3) {
    return resp3 ? null : SubscribedMode.refusal(command.name());
  }
}
