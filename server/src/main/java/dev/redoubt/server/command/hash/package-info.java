/**
 * Commands on hashes, and on the deadlines of their fields. Handlers run with the engine held. Read
 * {@link dev.redoubt.server.command.hash.HashCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.hash;

import org.jspecify.annotations.NullMarked;
