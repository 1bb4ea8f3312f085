/**
 * Both ends of a replication link, which speak Redis's {@code PSYNC}. A primary has a {@link
 * dev.redoubt.replication.link.ReplicaFeed} for each replica, and a replica has one {@link
 * dev.redoubt.replication.link.PrimaryLink}; read those first.
 *
 * <p>All their state belongs to the {@link dev.redoubt.replication.link.LinkThread}, which never
 * waits for the engine. Any thread may call their public methods.
 */
@NullMarked
package dev.redoubt.replication.link;

import org.jspecify.annotations.NullMarked;
