/**
 * The commands that see a string as bits. Only the holder of the engine runs them. Read {@link
 * dev.redoubt.server.command.bitmap.BitmapCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.bitmap;

import org.jspecify.annotations.NullMarked;
