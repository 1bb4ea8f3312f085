/**
 * Joins the engine to the replication log and its links. Read {@link
 * dev.redoubt.server.replication.Replication} first. Everything here needs the engine held, unless
 * it says otherwise.
 */
@NullMarked
package dev.redoubt.server.replication;

import org.jspecify.annotations.NullMarked;
