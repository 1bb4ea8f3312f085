/**
 * The redis.conf grammar and typed settings. Read {@link dev.redoubt.protocol.config.Setting}
 * first, then {@link dev.redoubt.protocol.config.Settings}, which any thread may use.
 */
@NullMarked
package dev.redoubt.protocol.config;

import org.jspecify.annotations.NullMarked;
