/**
 * The keyspace in Redis's RDB format. {@link dev.redoubt.server.persistence.RdbStream} writes a
 * snapshot and {@link dev.redoubt.server.persistence.RdbReader} loads one, both a little at a time;
 * read those first. The framing of a file is kept apart from the coding of a value.
 *
 * <p>Everything here belongs to the engine, except the end of a stream that its bytes come out of.
 */
@NullMarked
package dev.redoubt.server.persistence;

import org.jspecify.annotations.NullMarked;
