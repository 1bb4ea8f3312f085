/**
 * What an operator asks of a running node: which commands it runs, how long they take, and where
 * its memory goes. Only the engine's holder may touch it. Read {@link
 * dev.redoubt.server.introspection.Introspection} first.
 */
@NullMarked
package dev.redoubt.server.introspection;

import org.jspecify.annotations.NullMarked;
