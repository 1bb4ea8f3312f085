/**
 * HyperLogLogs, which are strings in the format that Redis gives them. Only the holder of the
 * engine may touch it. Read {@link dev.redoubt.server.storage.hyperloglog.HyperLogLog} first.
 */
@NullMarked
package dev.redoubt.server.storage.hyperloglog;

import org.jspecify.annotations.NullMarked;
