/**
 * Messages for subscribers: those that clients publish, and keyspace notifications. Only the
 * engine's holder may touch it. Read {@link dev.redoubt.server.pubsub.Broker} first.
 */
@NullMarked
package dev.redoubt.server.pubsub;

import org.jspecify.annotations.NullMarked;
