/** Tests of whole processes, as their users run them. */
@NullMarked
package dev.redoubt.it;

import org.jspecify.annotations.NullMarked;
