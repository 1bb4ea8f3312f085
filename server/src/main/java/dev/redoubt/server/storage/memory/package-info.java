/**
 * Native memory for stored data. Only the holder of the engine may touch it. Read {@link
 * dev.redoubt.server.storage.memory.Allocator} first.
 */
@NullMarked
package dev.redoubt.server.storage.memory;

import org.jspecify.annotations.NullMarked;
