/**
 * Joins Lua to the engine: {@code EVAL}, {@code FCALL} and their kin, and the {@code redis} table
 * through which scripts run commands. Only the engine's holder may touch it. Start at {@link
 * dev.redoubt.server.scripting.Scripting}.
 */
@NullMarked
package dev.redoubt.server.scripting;

import org.jspecify.annotations.NullMarked;
