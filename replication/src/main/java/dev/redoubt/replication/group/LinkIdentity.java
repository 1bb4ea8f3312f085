package dev.redoubt.replication.group;

/**
 * What a replica tells its primary before it asks for data. A link lasts for one epoch.
 *
 * @param promotable whether the replica may join the in-sync set
 */
public record LinkIdentity(
    String groupId, long epoch, String nodeId, long incarnation, boolean promotable) {}
