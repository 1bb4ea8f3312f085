package dev.redoubt.server.engine;

import dev.redoubt.server.storage.ValueType;

/**
 * What a command that found nothing waits for.
 *
 * @param firstKey the first of its arguments that is a key to wait on
 * @param endKey the argument after the last such key
 * @param timeoutMillis 0 waits for ever
 * @param wakesOnLoss whether it is also retried when a key is deleted or changes its type
 * @param teamWord the argument that names its team, or {@link #NO_TEAM}. A team shares what a key
 *     has to give, so when one member finds nothing there, so would the others
 * @param retry runs as the command, with the same arguments, whenever one of the keys has changed
 *     and holds {@code type}; it replies, or blocks again
 */
public record Wait(
    ValueType type,
    int firstKey,
    int endKey,
    long timeoutMillis,
    boolean wakesOnLoss,
    int teamWord,
    Command.Handler retry) {
  public static final int NO_TEAM = 0;
}
