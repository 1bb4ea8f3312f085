package dev.redoubt.sentinel.raft;

import io.microraft.RaftEndpoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A sentinel, as MicroRaft knows it. */
record Peer(String id) implements RaftEndpoint {
  static List<RaftEndpoint> of(List<String> ids) {
    var peers = new ArrayList<RaftEndpoint>();
    for (String id : ids) {
      peers.add(new Peer(id));
    }
    return peers;
  }

  static String idOf(RaftEndpoint peer) {
    return ((Peer) peer).id;
  }

  static List<String> idsOf(Collection<RaftEndpoint> peers) {
    var ids = new ArrayList<String>();
    for (RaftEndpoint peer : peers) {
      ids.add(idOf(peer));
    }
    return ids;
  }

  @Override
  public Object getId() {
    return id;
  }
}
