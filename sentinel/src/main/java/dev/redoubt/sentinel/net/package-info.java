/**
 * Gives each group's state machine its streams, its file and the time. Read {@link
 * dev.redoubt.sentinel.net.GroupDriver} first. What arrives on gRPC's thread is handed to the
 * sentinel's one thread.
 */
@NullMarked
package dev.redoubt.sentinel.net;

import org.jspecify.annotations.NullMarked;
