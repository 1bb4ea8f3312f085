/**
 * The load generator behind {@code redoubt bench} and the project's own benchmark. It must cost
 * less than the server that it measures, so requests are encoded once and patched in place, and
 * replies are counted without being built. It drives the JDK's sockets itself: that allocates
 * nothing, and leaves the JIT, which shares its core, a fraction of what Netty would to compile.
 *
 * <p>A {@link dev.redoubt.cli.bench.load.Load}, and all that it gives out, belongs to the thread
 * that made it. Read it first.
 */
@NullMarked
package dev.redoubt.cli.bench.load;

import org.jspecify.annotations.NullMarked;
