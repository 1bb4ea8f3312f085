/**
 * The off-heap hash table behind the keys and the large collections. Only the holder of the engine
 * may touch it. Read {@link dev.redoubt.server.storage.table.HashTable} first.
 */
@NullMarked
package dev.redoubt.server.storage.table;

import org.jspecify.annotations.NullMarked;
