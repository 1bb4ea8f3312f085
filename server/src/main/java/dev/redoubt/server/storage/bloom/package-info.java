/**
 * The layers of Bloom filters: how large they are and which bits an item has. Only the holder of
 * the engine may touch it. Read {@link dev.redoubt.server.storage.bloom.Plan} first.
 */
@NullMarked
package dev.redoubt.server.storage.bloom;

import org.jspecify.annotations.NullMarked;
