/**
 * Runs the real state machines of nodes and sentinels, MicroRaft included, in a world of simulated
 * time whose every accident follows from a seed. Read {@code FailoverSimulationTest} first. It all
 * runs on the test's thread.
 */
@NullMarked
package dev.redoubt.it.simulation;

import org.jspecify.annotations.NullMarked;
