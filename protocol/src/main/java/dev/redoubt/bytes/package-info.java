/**
 * Bytes outside the Java heap: reading them, comparing them and spelling numbers in them. Nothing
 * here is thread-safe; each object belongs to whoever made it. Read {@link dev.redoubt.bytes.Slice}
 * first.
 */
@NullMarked
package dev.redoubt.bytes;

import org.jspecify.annotations.NullMarked;
