/**
 * Gives each group's state machine its streams, its file and the time. Read {@link
 * dev.redoubt.sentinel.net.GroupDriver} first. It runs on the sentinel's one thread, and gives what
 * may block to others.
 */
@NullMarked
package dev.redoubt.sentinel.net;

import org.jspecify.annotations.NullMarked;
