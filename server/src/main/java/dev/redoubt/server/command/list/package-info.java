/**
 * Commands on lists. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.list.ListEndCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.list;

import org.jspecify.annotations.NullMarked;
