/**
 * {@code redoubt check}: loads data files as a node would, and says what they hold and what is
 * wrong with them. Start at {@link dev.redoubt.cli.check.CheckCommand}. All of it runs on the main
 * thread.
 */
@NullMarked
package dev.redoubt.cli.check;

import org.jspecify.annotations.NullMarked;
