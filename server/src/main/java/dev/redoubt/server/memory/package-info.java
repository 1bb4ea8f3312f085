/**
 * Keeps a node inside its memory: it decides when keys are evicted, pages compacted and writes
 * refused, and leaves the doing to storage. Only the holder of the engine may touch it. Read {@link
 * dev.redoubt.server.memory.MemoryKeeper} first.
 */
@NullMarked
package dev.redoubt.server.memory;

import org.jspecify.annotations.NullMarked;
