/**
 * A sentinel's options, from its config file and from commands. Read {@link
 * dev.redoubt.sentinel.config.Option} first, then {@link
 * dev.redoubt.sentinel.config.SentinelConfig}, which belongs to the sentinel's one thread. The
 * records are immutable.
 */
@NullMarked
package dev.redoubt.sentinel.config;

import org.jspecify.annotations.NullMarked;
