/**
 * The libraries that Redis adds to Lua for bits, packed records, JSON and MessagePack. They run on
 * the script's thread. Each begins at its {@code Library} class.
 */
@NullMarked
package dev.redoubt.server.lua.codec;

import org.jspecify.annotations.NullMarked;
