/** The data node. {@link dev.redoubt.server.Node} puts its parts together. */
@NullMarked
package dev.redoubt.server;

import org.jspecify.annotations.NullMarked;
