package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.syntax.ChunkName;

/**
 * A compiled function.
 *
 * @param weight what one pass through it costs on the meter
 */
public record Prototype(
    ChunkName chunk, Step start, int parameters, boolean takesVarargs, int slots, int weight) {}
