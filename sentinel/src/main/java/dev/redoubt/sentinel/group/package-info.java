/**
 * A sentinel's side of the failover protocol, as a state machine without I/O. Read {@link
 * dev.redoubt.sentinel.group.GroupMonitor} first, then {@code Succession}, which chooses each new
 * primary. One thread owns all of it.
 */
@NullMarked
package dev.redoubt.sentinel.group;

import org.jspecify.annotations.NullMarked;
