package dev.redoubt.server.pubsub;

import dev.redoubt.bytes.Slice;

/** The three kinds of thing that a client can subscribe to. Each has names of its own. */
@SuppressWarnings("ImmutableEnumChecker") // The slice is a constant.
enum Topic {
  CHANNEL("message"),
  PATTERN("pmessage"),
  SHARD_CHANNEL("smessage");

  /** The first word of its messages. */
  final Slice label;

  Topic(String label) {
    this.label = Slice.constant(label);
  }
}
