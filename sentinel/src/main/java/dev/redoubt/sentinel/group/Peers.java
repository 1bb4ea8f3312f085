package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.Watcher;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The group's sentinels, this one included: where they are and what they last said. */
final class Peers {
  /** Several times the period at which opinions are repeated. */
  private static final long OPINION_LIFE_MILLIS = 1_000;

  private static final class Peer {
    Address address = Address.getDefaultInstance();
    boolean seenByNodes;
    @Nullable Opinion opinion;
    long heardAt;
  }

  private final Map<String, Peer> peers = new LinkedHashMap<>();
  private final AwakeClock awake;

  Peers(AwakeClock awake) {
    this.awake = awake;
  }

  /**
   * Takes the sentinels from the record and from its nodes. Nodes may see one sentinel at different
   * addresses, so the record's stands for as long as any node agrees with it.
   */
  void update(GroupRecord record, Collection<NodeStatus> statuses) {
    var addresses = new LinkedHashMap<String, Address>();
    record.getSentinelsList().forEach(listed -> addresses.put(listed.getId(), listed.getAddress()));
    var sighted = new LinkedHashMap<String, Address>();
    for (NodeStatus status : statuses) {
      if (status.getMember() && status.getRecord().getGroupId().equals(record.getGroupId())) {
        for (Watcher seen : status.getWatchersList()) {
          if (!sighted.containsKey(seen.getId())
              || Objects.equals(seen.getAddress(), addresses.get(seen.getId()))) {
            sighted.put(seen.getId(), seen.getAddress());
          }
        }
      }
    }
    addresses.putAll(sighted);
    peers.keySet().retainAll(addresses.keySet());
    addresses.forEach(
        (id, address) -> {
          Peer peer = peers.computeIfAbsent(id, _ -> newPeer());
          peer.address = address;
          peer.seenByNodes = sighted.containsKey(id);
        });
  }

  void heard(String id, Opinion opinion) {
    Peer peer = peers.get(id);
    if (peer != null) {
      peer.opinion = opinion;
      peer.heardAt = awake.millis();
    }
  }

  /** Returns the ids of all that are listed or seen, in a steady order. */
  Set<String> ids() {
    return peers.keySet();
  }

  /** Returns an address with no host while none is known. */
  Address addressOf(String id) {
    Peer peer = peers.get(id);
    return peer == null ? Address.getDefaultInstance() : peer.address;
  }

  /** Returns what a sentinel thinks, unless it has fallen silent. */
  @Nullable Opinion opinionOf(String id) {
    Peer peer = peers.get(id);
    return peer == null || silenceMillis(id) > OPINION_LIFE_MILLIS ? null : peer.opinion;
  }

  boolean isPresent(String id) {
    Peer peer = peers.get(id);
    return peer != null && (peer.seenByNodes || opinionOf(id) != null);
  }

  long silenceMillis(String id) {
    Peer peer = peers.get(id);
    return peer == null ? 0 : awake.since(peer.heardAt);
  }

  /** Whether some sentinel is present at an address. */
  boolean isOccupied(Address address) {
    return ids().stream().anyMatch(id -> isPresent(id) && addressOf(id).equals(address));
  }

  GroupView.Instance describe(String id) {
    long silence = silenceMillis(id);
    return new GroupView.Instance(
        id, Records.endpoint(addressOf(id)), silence > OPINION_LIFE_MILLIS, silence, false, null);
  }

  private Peer newPeer() {
    var peer = new Peer();
    peer.heardAt = awake.millis();
    return peer;
  }
}
