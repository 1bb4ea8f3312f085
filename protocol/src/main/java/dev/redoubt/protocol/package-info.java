/** Small values that nodes, sentinels and tools all speak of. They are immutable. */
@NullMarked
package dev.redoubt.protocol;

import org.jspecify.annotations.NullMarked;
