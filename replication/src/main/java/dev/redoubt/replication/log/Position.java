package dev.redoubt.replication.log;

/**
 * Names a state of the data: nodes at the same position hold the same keys.
 *
 * @param offset how many bytes of the stream have led there. {@code PSYNC} sends this plus one.
 */
public record Position(String historyId, long offset) {}
