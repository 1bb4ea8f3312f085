/**
 * Does with each client library what applications do. All tests use one {@link
 * dev.redoubt.it.libraries.SharedNode}, one after another. The libraries call listeners on threads
 * of their own, so what those hear is gathered in concurrent collections.
 */
@NullMarked
package dev.redoubt.it.libraries;

import org.jspecify.annotations.NullMarked;
