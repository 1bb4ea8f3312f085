package dev.redoubt.server.persistence;

import io.netty.buffer.ByteBuf;

/**
 * Some bytes of an RDB file, for whoever gets them to release.
 *
 * @param longStrings for each string that may be compressed: where its length begins, where its
 *     bytes begin, and where they end
 */
@SuppressWarnings("ArrayRecordComponent")
record Chunk(ByteBuf bytes, int[] longStrings) {}
