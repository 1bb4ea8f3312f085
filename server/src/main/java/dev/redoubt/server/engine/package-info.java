/**
 * Runs commands, one at a time. Whichever thread holds the {@link dev.redoubt.server.engine.Engine}
 * may touch what is here; the exceptions say so. Read {@link dev.redoubt.server.engine.Batch} for
 * the path of a request, and {@link dev.redoubt.server.engine.Call} to write a command.
 */
@NullMarked
package dev.redoubt.server.engine;

import org.jspecify.annotations.NullMarked;
