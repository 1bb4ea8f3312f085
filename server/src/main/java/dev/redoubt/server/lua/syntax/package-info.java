/**
 * Turns source text into a tree whose names are resolved, or into Lua's own syntax errors. It keeps
 * no shared state. Start at {@link dev.redoubt.server.lua.syntax.Parser}.
 */
@NullMarked
package dev.redoubt.server.lua.syntax;

import org.jspecify.annotations.NullMarked;
