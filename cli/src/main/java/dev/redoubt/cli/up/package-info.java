/**
 * {@code redoubt up}: a whole group on loopback, as child processes. Each member has a thread that
 * watches it, and a shutdown hook stops them all. Start at {@link dev.redoubt.cli.up.UpCommand}.
 */
@NullMarked
package dev.redoubt.cli.up;

import org.jspecify.annotations.NullMarked;
