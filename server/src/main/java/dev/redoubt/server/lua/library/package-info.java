/**
 * The part of Lua's standard library that Redis offers. It runs on the script's thread. Start at
 * {@link dev.redoubt.server.lua.library.BaseLibrary}.
 */
@NullMarked
package dev.redoubt.server.lua.library;

import org.jspecify.annotations.NullMarked;
