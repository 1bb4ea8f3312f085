/**
 * The commands, each declared beside its handler. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.StringCommands} first.
 */
@NullMarked
package dev.redoubt.server.command;

import org.jspecify.annotations.NullMarked;
