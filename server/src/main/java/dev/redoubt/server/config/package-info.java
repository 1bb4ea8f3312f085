/**
 * The settings of a data node, declared in {@link dev.redoubt.server.config.NodeSettings}.
 * Everything here is immutable.
 */
@NullMarked
package dev.redoubt.server.config;

import org.jspecify.annotations.NullMarked;
