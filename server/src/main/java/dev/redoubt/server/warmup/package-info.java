/**
 * Gets a replica's code compiled before a promotion needs it. It works on a thread of its own, and
 * never touches the node's data. Read {@link dev.redoubt.server.warmup.WarmUp} first.
 */
@NullMarked
package dev.redoubt.server.warmup;

import org.jspecify.annotations.NullMarked;
