/** Failover with real processes and real clients. Read {@code FailoverIT} first. */
@NullMarked
package dev.redoubt.it.failover;

import org.jspecify.annotations.NullMarked;
