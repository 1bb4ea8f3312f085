/**
 * Commands on keys of any type, and on whole databases. Handlers run with the engine held. Read
 * {@link dev.redoubt.server.command.key.KeyCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.key;

import org.jspecify.annotations.NullMarked;
