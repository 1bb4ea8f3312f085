/**
 * The keys and their values, off the heap. It knows nothing of RESP, commands or sockets, and raw
 * addresses stay inside it. Only the holder of the engine may touch it. Read {@link
 * dev.redoubt.server.storage.Entry} first, then {@link dev.redoubt.server.storage.Keyspace}.
 */
@NullMarked
package dev.redoubt.server.storage;

import org.jspecify.annotations.NullMarked;
