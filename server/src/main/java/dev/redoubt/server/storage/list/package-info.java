/**
 * The elements of lists and the chains of pages that hold long ones. Only the holder of the engine
 * may touch it. Read {@link dev.redoubt.server.storage.list.PageChain} first.
 */
@NullMarked
package dev.redoubt.server.storage.list;

import org.jspecify.annotations.NullMarked;
