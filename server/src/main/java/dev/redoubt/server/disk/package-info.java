/**
 * Keeps the data in files: snapshots, the append-only log, and the choice between them at start-up.
 *
 * <p>Unless a class says otherwise, only the engine's holder may touch it. Read {@link
 * dev.redoubt.server.disk.Durability} first.
 */
@NullMarked
package dev.redoubt.server.disk;

import org.jspecify.annotations.NullMarked;
