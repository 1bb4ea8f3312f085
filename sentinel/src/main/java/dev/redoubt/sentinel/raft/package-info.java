/**
 * Agreement on a group's record, by MicroRaft. Read {@link dev.redoubt.sentinel.raft.Consensus}
 * first. Nothing here has a thread, a clock or a socket of its own: it runs only when its group's
 * monitor calls it.
 */
@NullMarked
package dev.redoubt.sentinel.raft;

import org.jspecify.annotations.NullMarked;
