/**
 * The control port, and what both sides of the failover protocol share. The messages themselves are
 * in the {@code .proto} files: read {@code group.proto} first, then {@link
 * dev.redoubt.protocol.control.ControlServer} and {@link dev.redoubt.protocol.control.ControlLink}.
 * Each class says which threads may use it.
 */
@NullMarked
package dev.redoubt.protocol.control;

import org.jspecify.annotations.NullMarked;
