/**
 * Runs compiled Lua. One thread at a time may use a machine. Start at {@link
 * dev.redoubt.server.lua.vm.Machine}.
 */
@NullMarked
package dev.redoubt.server.lua.vm;

import org.jspecify.annotations.NullMarked;
