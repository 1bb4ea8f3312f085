package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Opinion;
import dev.redoubt.protocol.control.wire.Watcher;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The group's sentinels, this one included: where they are and what they last said. */
final class Peers {
  /** Several times the period at which opinions are repeated. */
  private static final long OPINION_LIFE_MILLIS = 1_000;

  /** A silent sentinel is tried at its announced address and at its own, for this long each. */
  private static final long ADDRESS_TURN_MILLIS = 2_000;

  private static final class Peer {
    Watcher listing;
    boolean listed;
    boolean seenByNodes;
    boolean agreedByNodes;
    @Nullable Endpoint tried;
    long turnedAt;
    @Nullable Opinion opinion;
    long heardAt;

    Peer(Watcher listing, long now) {
      this.listing = listing;
      heardAt = now;
    }

    Endpoint clientAddress() {
      return Records.clientEndpoint(listing);
    }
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
  void update(GroupRecord record, Collection<NodeStatus> statuses, Watcher self) {
    for (Peer peer : peers.values()) {
      peer.listed = false;
      peer.seenByNodes = false;
      peer.agreedByNodes = false;
    }
    peer(self).listed = true;
    for (Watcher listed : record.getSentinelsList()) {
      Peer peer = peer(listed);
      peer.listing = listed;
      peer.listed = true;
    }
    for (NodeStatus status : statuses) {
      if (status.getRecord().getGroupId().equals(record.getGroupId())) {
        status.getWatchersList().forEach(seen -> sighted(seen, record));
      }
    }
    peers.values().removeIf(peer -> !peer.listed && !peer.seenByNodes);
  }

  /** Returns whether the opinion is news. */
  boolean heard(String id, Opinion opinion) {
    Peer peer = peers.get(id);
    if (peer == null) {
      return false;
    }
    boolean news = !Objects.equals(opinion, opinionOf(id));
    peer.opinion = opinion;
    peer.heardAt = awake.millis();
    return news;
  }

  /** What was said in another generation was about other versions of the record. */
  void forgetOpinions() {
    peers.values().forEach(peer -> peer.opinion = null);
  }

  /** Returns the ids of all that are listed or seen, in a steady order. */
  Set<String> ids() {
    return peers.keySet();
  }

  /** Returns how the record should list a sentinel. Its host is empty while none is known. */
  Watcher listingFor(String id) {
    Peer peer = peers.get(id);
    return peer == null ? Watcher.newBuilder().setId(id).build() : peer.listing;
  }

  /** Returns what a sentinel thinks, unless it has fallen silent. */
  @Nullable Opinion opinionOf(String id) {
    Peer peer = peers.get(id);
    return peer == null || awake.since(peer.heardAt) > OPINION_LIFE_MILLIS ? null : peer.opinion;
  }

  boolean isPresent(String id) {
    Peer peer = peers.get(id);
    return peer != null && (peer.seenByNodes || opinionOf(id) != null);
  }

  /** Whether a sentinel is absent, and this one has run for long enough to know it. */
  boolean isAway(String id) {
    return !isPresent(id) && silenceMillis(id) > OPINION_LIFE_MILLIS;
  }

  /**
   * Counts those that have not been silent for long. Their opinions may be yet to come, or be about
   * the next epoch already.
   */
  long inTouch(List<String> ids) {
    return ids.stream()
        .filter(id -> peers.containsKey(id) && silenceMillis(id) <= OPINION_LIFE_MILLIS)
        .count();
  }

  long silenceMillis(String id) {
    Peer peer = peers.get(id);
    return peer == null ? 0 : awake.since(peer.heardAt);
  }

  /** Whether another sentinel is present at this one's address. */
  boolean isReplaced(String id) {
    Peer old = peers.get(id);
    for (Map.Entry<String, Peer> other : peers.entrySet()) {
      if (old != null
          && !other.getKey().equals(id)
          && isPresent(other.getKey())
          && other.getValue().clientAddress().equals(old.clientAddress())) {
        return true;
      }
    }
    return false;
  }

  /** Returns where to listen to the others. */
  Set<Endpoint> addressesBesides(String selfId) {
    var addresses = new LinkedHashSet<Endpoint>();
    for (Peer peer : peers.values()) {
      Endpoint address = addressToTry(peer);
      if (!peer.listing.getId().equals(selfId) && !address.host().isEmpty()) {
        addresses.add(address);
      }
    }
    return addresses;
  }

  /** Describes those of the given sentinels whose addresses are known, but for this one. */
  List<GroupView.Instance> describe(List<String> ids, String selfId) {
    var instances = new ArrayList<GroupView.Instance>();
    for (String id : ids) {
      Peer peer = peers.get(id);
      if (peer != null && !id.equals(selfId) && !peer.clientAddress().host().isEmpty()) {
        long silence = awake.since(peer.heardAt);
        boolean down = silence > OPINION_LIFE_MILLIS;
        instances.add(new GroupView.Instance(id, peer.clientAddress(), down, silence, false, null));
      }
    }
    return instances;
  }

  private Endpoint addressToTry(Peer peer) {
    Endpoint own = Records.endpoint(peer.listing.getAddress());
    Endpoint announced = peer.clientAddress();
    Endpoint tried = peer.tried;
    if (tried == null
        || !(tried.equals(own) || tried.equals(announced))
        || awake.since(Math.max(peer.heardAt, peer.turnedAt)) > ADDRESS_TURN_MILLIS) {
      tried = Objects.equals(tried, announced) ? own : announced;
      peer.tried = tried;
      peer.turnedAt = awake.millis();
    }
    return tried;
  }

  private void sighted(Watcher seen, GroupRecord record) {
    Peer peer = peer(seen);
    if (!peer.agreedByNodes) {
      peer.agreedByNodes = Objects.equals(seen, Electorate.listing(record, seen.getId()));
      if (peer.agreedByNodes || !peer.seenByNodes) {
        peer.listing = seen;
      }
    }
    peer.seenByNodes = true;
  }

  private Peer peer(Watcher listing) {
    Peer peer = peers.get(listing.getId());
    if (peer == null) {
      peer = new Peer(listing, awake.millis());
      peers.put(listing.getId(), peer);
    }
    return peer;
  }
}
