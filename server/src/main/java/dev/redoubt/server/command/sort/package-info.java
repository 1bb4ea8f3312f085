/**
 * Sorting a collection, by its elements or by other keys. Read {@link
 * dev.redoubt.server.command.sort.SortCommands} first. Everything here belongs to the engine.
 */
@NullMarked
package dev.redoubt.server.command.sort;

import org.jspecify.annotations.NullMarked;
