/**
 * The stream of writes that replicas follow: its recent bytes and the ids of its history. The
 * engine writes it, and any thread may read it. Read {@link
 * dev.redoubt.replication.log.ReplicationLog} first.
 */
@NullMarked
package dev.redoubt.replication.log;

import org.jspecify.annotations.NullMarked;
