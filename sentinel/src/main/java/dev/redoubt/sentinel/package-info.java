/**
 * A sentinel process, which watches groups of nodes and replaces a failed primary. {@link
 * dev.redoubt.sentinel.Sentinel} joins the parts; the decisions are made in the {@code group}
 * package. One thread runs every group and every client.
 */
@NullMarked
package dev.redoubt.sentinel;

import org.jspecify.annotations.NullMarked;
