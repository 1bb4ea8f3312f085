/** The command line, parsed on the main thread. Start at {@link dev.redoubt.cli.Redoubt}. */
@NullMarked
package dev.redoubt.cli;

import org.jspecify.annotations.NullMarked;
