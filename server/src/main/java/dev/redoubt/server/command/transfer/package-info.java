/**
 * Moving values between servers. Read {@link dev.redoubt.server.command.transfer.DumpCommands}
 * first. Everything here belongs to the engine.
 */
@NullMarked
package dev.redoubt.server.command.transfer;

import org.jspecify.annotations.NullMarked;
