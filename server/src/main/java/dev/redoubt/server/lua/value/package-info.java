/**
 * Lua's values, and the bounds on the time and memory spent on them. They belong to the thread that
 * runs the script. Start at {@link dev.redoubt.server.lua.value.Values}.
 */
@NullMarked
package dev.redoubt.server.lua.value;

import org.jspecify.annotations.NullMarked;
