/**
 * Commands on sorted sets. Handlers run with the engine held. Read {@link
 * dev.redoubt.server.command.sortedset.SortedSetCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.sortedset;

import org.jspecify.annotations.NullMarked;
