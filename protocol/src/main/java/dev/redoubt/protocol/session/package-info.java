/**
 * What nodes and sentinels answer alike on their client ports: the {@link
 * dev.redoubt.protocol.session.Handshake} and the form of {@code INFO}. An object belongs to
 * whichever thread runs commands.
 */
@NullMarked
package dev.redoubt.protocol.session;

import org.jspecify.annotations.NullMarked;
