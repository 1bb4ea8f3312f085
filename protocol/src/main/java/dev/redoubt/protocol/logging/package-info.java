/**
 * Where the log goes and how it reads. A process calls {@link
 * dev.redoubt.protocol.logging.Logging#start} once; any thread then logs through SLF4J.
 */
@NullMarked
package dev.redoubt.protocol.logging;

import org.jspecify.annotations.NullMarked;
