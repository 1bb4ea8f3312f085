/**
 * Runs the real state machines of nodes and sentinels, MicroRaft included, in a world of simulated
 * time whose every accident follows from a seed. Read {@code Simulation} first, then {@code
 * Promise}, which judges each event, and {@code Nemesis}. It all runs on the caller's thread.
 */
@NullMarked
package dev.redoubt.it.simulation;

import org.jspecify.annotations.NullMarked;
