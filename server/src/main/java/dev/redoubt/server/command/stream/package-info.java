/**
 * The commands on streams and their consumer groups. They run with the engine held. Read {@link
 * dev.redoubt.server.command.stream.StreamCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.stream;

import org.jspecify.annotations.NullMarked;
