package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Watcher;
import java.util.HashSet;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a sentinel comes by its first record. It believes any node that has one. Otherwise it offers
 * to found a group; the primary accepts one offer only, so sentinels that start together still form
 * one Raft group.
 */
final class Founding {
  private static final Logger log = LoggerFactory.getLogger(Founding.class);

  private final String name;
  private final RandomGenerator random;
  private final Set<String> foreignNames = new HashSet<>();
  private GroupRecord offer = Records.NONE;

  Founding(String name, RandomGenerator random) {
    this.name = name;
    this.random = random;
  }

  /** Whether a node reports the group that this sentinel is looking for. */
  boolean recognises(Endpoint address, NodeStatus status) {
    String reported = status.getRecord().getName();
    if (status.getMember() && !reported.equals(name) && foreignNames.add(reported)) {
      log.warn("Cannot monitor {} as {}: its sentinels call it {}", address, name, reported);
    }
    return reported.equals(name);
  }

  /** Returns the offer for a node, or {@link Records#NONE} if it is no primary without a group. */
  GroupRecord offerTo(Endpoint address, NodeStatus status, Watcher founder) {
    if (Records.exists(status.getRecord()) || status.hasUpstream()) {
      return Records.NONE;
    }
    if (Records.inSyncIncarnation(offer, status.getNodeId()) != status.getIncarnation()) {
      offer =
          GroupRecord.newBuilder()
              .setGroupId(Records.newId(random))
              .setName(name)
              .setVersion(1)
              .setFoundingVersion(1)
              .setEpoch(1)
              .setPrimaryId(status.getNodeId())
              .addMembers(
                  Member.newBuilder()
                      .setId(status.getNodeId())
                      .setAddress(Records.address(address))
                      .setAnnounced(status.getAnnounced())
                      .setInSyncIncarnation(status.getIncarnation()))
              .setLeasesReleased(true)
              .setFounderId(founder.getId())
              .addSentinels(founder)
              .build();
    }
    return offer;
  }
}
