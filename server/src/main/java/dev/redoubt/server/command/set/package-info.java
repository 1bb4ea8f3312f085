/**
 * Commands on sets. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.set.SetCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.set;

import org.jspecify.annotations.NullMarked;
