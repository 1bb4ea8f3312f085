/**
 * Feeds arbitrary bytes to each parser, with every native access checked. A target fails by
 * throwing; bad input that is refused properly is no failure. Jazzer drives the targets through
 * {@link dev.redoubt.fuzz.Fuzz}, and {@code MutationTest} does so briefly in every build.
 *
 * <p>Read {@link dev.redoubt.fuzz.Target} first. All of it runs on one thread, and opens no socket.
 */
@NullMarked
package dev.redoubt.fuzz;

import org.jspecify.annotations.NullMarked;
