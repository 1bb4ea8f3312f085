/**
 * The {@code sentinel} lines of a config file, as immutable values. Read {@link
 * dev.redoubt.sentinel.config.SentinelConfig} first.
 */
@NullMarked
package dev.redoubt.sentinel.config;

import org.jspecify.annotations.NullMarked;
