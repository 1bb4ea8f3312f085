/**
 * The commands, each declared beside its handler, with a package for each family and here what they
 * share. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.string.StringCommands} first.
 */
@NullMarked
package dev.redoubt.server.command;

import org.jspecify.annotations.NullMarked;
