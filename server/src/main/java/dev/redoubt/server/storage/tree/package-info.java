/**
 * The elements of sorted sets, and the off-heap tree that orders those of a large one. Only the
 * holder of the engine may touch them. Read {@link dev.redoubt.server.storage.tree.ScoreTree}
 * first.
 */
@NullMarked
package dev.redoubt.server.storage.tree;

import org.jspecify.annotations.NullMarked;
