/**
 * The client port: accepting connections, reading them and writing to them. A connection belongs to
 * its event loop. Read {@link dev.redoubt.server.net.ClientLoop} first.
 */
@NullMarked
package dev.redoubt.server.net;

import org.jspecify.annotations.NullMarked;
