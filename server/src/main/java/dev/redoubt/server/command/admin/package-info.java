/**
 * Commands about connections and about the node itself. Handlers run with the engine held. Read
 * {@link dev.redoubt.server.command.admin.ServerCommands} first.
 */
@NullMarked
package dev.redoubt.server.command.admin;

import org.jspecify.annotations.NullMarked;
