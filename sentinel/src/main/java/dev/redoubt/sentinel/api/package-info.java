/**
 * The client port: the {@code SENTINEL} command, events, and what clients need to connect. Read
 * {@link dev.redoubt.sentinel.api.ClientPort} first. It runs on the sentinel's one thread.
 */
@NullMarked
package dev.redoubt.sentinel.api;

import org.jspecify.annotations.NullMarked;
