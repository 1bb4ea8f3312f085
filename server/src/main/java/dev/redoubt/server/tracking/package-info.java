/**
 * Client-side caching: telling clients when keys that they may have cached change. Only the
 * engine's holder may touch it. Read {@link dev.redoubt.server.tracking.Tracking} first.
 */
@NullMarked
package dev.redoubt.server.tracking;

import org.jspecify.annotations.NullMarked;
