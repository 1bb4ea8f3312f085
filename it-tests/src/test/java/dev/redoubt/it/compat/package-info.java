/**
 * Checks that replies are Redis's. {@link dev.redoubt.it.compat.DifferentialIT} sends random
 * commands to both servers, and {@link dev.redoubt.it.compat.TranscriptIT} replays recorded ones.
 * Everything runs on the test's thread.
 *
 * <p>A declared command is generated without further ado. A new family may need three things: words
 * for its placeholders in {@link dev.redoubt.it.compat.Vocabulary}, a rule in {@link
 * dev.redoubt.it.compat.Checks} for a reply that Redis leaves open, and a way to read its type in
 * {@link dev.redoubt.it.compat.Audit}.
 *
 * <p>Words are strings with one character for each byte.
 */
@NullMarked
package dev.redoubt.it.compat;

import org.jspecify.annotations.NullMarked;
