/**
 * Real processes for tests. One test thread uses each object. Start at {@link
 * dev.redoubt.it.support.Processes}.
 */
@NullMarked
package dev.redoubt.it.support;

import org.jspecify.annotations.NullMarked;
