/**
 * The vocabulary in which commands describe themselves. Everything here is immutable. Read {@link
 * dev.redoubt.server.declaration.Syntax} first.
 */
@NullMarked
package dev.redoubt.server.declaration;

import org.jspecify.annotations.NullMarked;
