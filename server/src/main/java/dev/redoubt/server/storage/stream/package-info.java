/**
 * Streams off the heap: pages of packed entries, and consumer groups with their pending entries,
 * each kind ordered by an {@link dev.redoubt.server.storage.stream.Index}. Only the holder of the
 * engine may touch them. Read {@link dev.redoubt.server.storage.stream.StreamValue} first.
 */
@NullMarked
package dev.redoubt.server.storage.stream;

import org.jspecify.annotations.NullMarked;
