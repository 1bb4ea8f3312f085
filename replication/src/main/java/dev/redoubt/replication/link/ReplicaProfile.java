package dev.redoubt.replication.link;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.replication.group.LinkIdentity;
import org.jspecify.annotations.Nullable;

/**
 * What a replica has said of itself by the time it asks for data.
 *
 * @param address where clients find it
 * @param peerAddress where sentinels and other nodes do
 * @param usesPsync false for {@code SYNC}, whose users neither resume nor acknowledge
 * @param takesEofMark whether it can read a snapshot without being told the length first
 * @param takesNewId whether it can resume under another history's id
 * @param snapshotOnly whether it wants no writes after the snapshot
 * @param identity null unless it is a member of a group, and takes probes with its stream
 */
public record ReplicaProfile(
    Endpoint address,
    Endpoint peerAddress,
    boolean usesPsync,
    boolean takesEofMark,
    boolean takesNewId,
    boolean snapshotOnly,
    @Nullable LinkIdentity identity) {}
