/**
 * How every process opens sockets. Any thread may call {@link dev.redoubt.protocol.net.Transport}.
 */
@NullMarked
package dev.redoubt.protocol.net;

import org.jspecify.annotations.NullMarked;
