/**
 * Turns a syntax tree into the steps and nodes that the machine runs. It keeps no shared state.
 * Start at {@link dev.redoubt.server.lua.compiler.LuaCompiler}.
 */
@NullMarked
package dev.redoubt.server.lua.compiler;

import org.jspecify.annotations.NullMarked;
