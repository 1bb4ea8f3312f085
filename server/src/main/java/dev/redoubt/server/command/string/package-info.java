/**
 * Commands on strings and counters. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.string.StringCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.string;

import org.jspecify.annotations.NullMarked;
