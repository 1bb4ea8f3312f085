/**
 * A node's side of the failover protocol, as a state machine without I/O: which role to take, which
 * replicas to wait for, and when a reply may leave. Read {@link
 * dev.redoubt.replication.group.Membership} first. Any thread may call it, and its lock guards all
 * the state here, except that a {@link dev.redoubt.replication.group.CommitPoint} is read freely.
 */
@NullMarked
package dev.redoubt.replication.group;

import org.jspecify.annotations.NullMarked;
