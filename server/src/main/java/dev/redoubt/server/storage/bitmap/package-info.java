/**
 * Reading and writing the bytes of strings as bits. Only the holder of the engine may touch it.
 * Read {@link dev.redoubt.server.storage.bitmap.Bits} first.
 */
@NullMarked
package dev.redoubt.server.storage.bitmap;

import org.jspecify.annotations.NullMarked;
