/**
 * The programs that operators have a sentinel run. {@link
 * dev.redoubt.sentinel.scripts.ScriptHooks}, on the sentinel's one thread, decides which to run for
 * an event; read it first. {@link dev.redoubt.sentinel.scripts.ScriptQueue} runs them on threads of
 * its own.
 */
@NullMarked
package dev.redoubt.sentinel.scripts;

import org.jspecify.annotations.NullMarked;
