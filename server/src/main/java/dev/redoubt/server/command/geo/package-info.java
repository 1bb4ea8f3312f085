/**
 * The commands that see a sorted set as places on Earth. Only the holder of the engine runs them.
 * Read {@link dev.redoubt.server.command.geo.GeoHash} first.
 */
@NullMarked
package dev.redoubt.server.command.geo;

import org.jspecify.annotations.NullMarked;
