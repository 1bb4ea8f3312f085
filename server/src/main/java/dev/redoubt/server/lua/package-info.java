/**
 * Lua 5.1, knowing nothing of commands or the wire. Source text passes through {@code syntax} and
 * {@code compiler} and runs in {@code vm} on the types of {@code value}; {@code library} and {@code
 * codec} are what scripts can call. One thread at a time may use a machine and its values. Start at
 * {@link dev.redoubt.server.lua.Sandbox}.
 */
@NullMarked
package dev.redoubt.server.lua;

import org.jspecify.annotations.NullMarked;
