package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Address;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.control.wire.LogPosition;
import dev.redoubt.protocol.control.wire.Member;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.sentinel.config.GroupConfig;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this sentinel has heard from each address that it watches. */
final class Nodes {
  /** A sentinel that has just started may be slow to connect, which is no fault of the node. */
  private static final long FIRST_CONTACT_MILLIS = 5_000;

  /** A node may be busy for this long before it counts as dead. */
  private static final long LONGEST_STALL_MILLIS = 30_000;

  private static final long ORDER_REPEAT_MILLIS = 400;
  private static final long UNHEEDED_ORDER_REPEAT_MILLIS = 50;

  private static final class Contact {
    @Nullable NodeStatus status;
    long heardAt;
    boolean refused;
    boolean answering;
    LogPosition furthest = LogPosition.getDefaultInstance();
    @Nullable Order lastOrder;
    long orderedAt;
  }

  private final Map<Endpoint, Contact> contacts = new LinkedHashMap<>();
  private final AwakeClock awake;
  private GroupConfig config;

  Nodes(GroupConfig config, AwakeClock awake) {
    this.config = config;
    this.awake = awake;
  }

  void reconfigure(GroupConfig next) {
    config = next;
  }

  /** Returns whether the status calls for action at once. */
  boolean heard(Endpoint address, NodeStatus status) {
    Contact contact = contacts.get(address);
    if (contact == null) {
      return false;
    }
    NodeStatus before = answerOf(contact);
    if (before == null || before.getIncarnation() != status.getIncarnation()) {
      contact.lastOrder = null;
    }
    contact.status = status;
    contact.heardAt = awake.millis();
    contact.refused = false;
    contact.answering = answerOf(contact) != null;
    if (!status.getLoading()
        && Recovery.LONGER_LOG.compare(status.getPosition(), contact.furthest) > 0) {
      contact.furthest = status.getPosition();
    }
    return before == null || isNews(before, status);
  }

  /** Returns whether that is news. */
  boolean refused(Endpoint address) {
    Contact contact = contacts.get(address);
    if (contact == null || contact.refused) {
      return false;
    }
    contact.refused = true;
    return true;
  }

  /** Returns whether any node has fallen silent since the last call. */
  boolean noteSilences() {
    boolean any = false;
    for (Contact contact : contacts.values()) {
      if (contact.answering && answerOf(contact) == null) {
        contact.answering = false;
        any = true;
      }
    }
    return any;
  }

  /** Watches the members, and the addresses that could lead to more, or to those that moved. */
  Set<Endpoint> updateWatchList(GroupRecord record) {
    var wanted = new LinkedHashSet<Endpoint>();
    for (Member member : record.getMembersList()) {
      wanted.add(Records.endpoint(member.getAddress()));
      NodeStatus status = statusOf(member);
      if (status != null) {
        status.getReplicasList().forEach(replica -> wanted.add(Records.endpoint(replica)));
      } else if (isDown(member)) {
        wanted.add(Records.clientEndpoint(member));
        wanted.add(config.entry());
        Endpoint movedTo = find(member.getId());
        if (movedTo != null) {
          wanted.add(movedTo);
        }
      }
    }
    if (!Records.exists(record)) {
      explore(config.entry(), wanted);
    }
    contacts.keySet().retainAll(wanted);
    for (Endpoint address : wanted) {
      if (!contacts.containsKey(address)) {
        var contact = new Contact();
        contact.heardAt = awake.millis();
        contacts.put(address, contact);
      }
    }
    return wanted;
  }

  /** Returns an address at which a node answers. */
  @Nullable Endpoint find(String nodeId) {
    for (Map.Entry<Endpoint, NodeStatus> answer : answers().entrySet()) {
      if (answer.getValue().getNodeId().equals(nodeId)) {
        return answer.getKey();
      }
    }
    return null;
  }

  /** Returns how far any node's log was ever seen to reach in an epoch. */
  long furthestOffsetIn(long epoch) {
    long offset = 0;
    for (Contact contact : contacts.values()) {
      if (contact.furthest.getEpoch() == epoch) {
        offset = Math.max(offset, contact.furthest.getOffset());
      }
    }
    return offset;
  }

  /** Returns the current status at each address that answers. */
  Map<Endpoint, NodeStatus> answers() {
    var answers = new LinkedHashMap<Endpoint, NodeStatus>();
    contacts.forEach(
        (address, contact) -> {
          NodeStatus status = answerOf(contact);
          if (status != null) {
            answers.put(address, status);
          }
        });
    return answers;
  }

  /** Returns the status of whoever answers at an address. */
  @Nullable NodeStatus answerAt(Address address) {
    Contact contact = contacts.get(Records.endpoint(address));
    return contact == null ? null : answerOf(contact);
  }

  /** Returns the status of a member, if that node answers at its address. */
  @Nullable NodeStatus statusOf(Member member) {
    NodeStatus status = answerAt(member.getAddress());
    return status != null && status.getNodeId().equals(member.getId()) ? status : null;
  }

  /** As {@link #statusOf}, but the member may have moved. */
  @Nullable NodeStatus statusAnywhere(Member member) {
    NodeStatus status = statusOf(member);
    Endpoint movedTo = status == null ? find(member.getId()) : null;
    return movedTo == null ? status : answerAt(Records.address(movedTo));
  }

  /** Returns the status of a member, if the very run of it that is in sync answers. */
  @Nullable NodeStatus inSyncStatusOf(Member member) {
    NodeStatus status = statusOf(member);
    return status != null && status.getIncarnation() == member.getInSyncIncarnation()
        ? status
        : null;
  }

  /** Whether a member is subjectively down. One that was never reached is given some time. */
  boolean isDown(Member member) {
    Contact contact = contacts.get(Records.endpoint(member.getAddress()));
    if (contact == null || (contact.status == null && !contact.refused)) {
      return contact != null
          && awake.since(contact.heardAt)
              > Math.max(config.downAfterMillis(), FIRST_CONTACT_MILLIS);
    }
    return statusOf(member) == null;
  }

  /** Whether the primary is subjectively down, as it also is once it has restarted. */
  boolean isPrimaryDown(GroupRecord record) {
    Member primary = Records.primary(record);
    return isDown(primary) || (statusOf(primary) != null && inSyncStatusOf(primary) == null);
  }

  long silenceMillis(Address address) {
    Contact contact = contacts.get(Records.endpoint(address));
    return contact == null ? 0 : awake.since(contact.heardAt);
  }

  /** Notes an order as sent, unless the node has lately been sent the same. */
  boolean isOrderDue(Endpoint address, Order order) {
    Contact contact = contacts.get(address);
    if (contact == null
        || (Objects.equals(order, contact.lastOrder)
            && awake.since(contact.orderedAt) < repeatMillis(contact.status, order))) {
      return false;
    }
    contact.lastOrder = order;
    contact.orderedAt = awake.millis();
    return true;
  }

  /** Anything else, such as a log that has grown, can wait for the next routine look. */
  private static boolean isNews(NodeStatus before, NodeStatus now) {
    return now.getIncarnation() != before.getIncarnation()
        || !Records.isSameVersion(now.getRecord(), before.getRecord())
        || now.getRoleValue() != before.getRoleValue()
        || now.getFenced() != before.getFenced()
        || now.getLoading() != before.getLoading()
        || now.getPromisedGeneration() != before.getPromisedGeneration()
        || now.getReplicasCount() != before.getReplicasCount()
        || now.getWatchersCount() != before.getWatchersCount()
        || now.hasDemand() != before.hasDemand()
        || !now.getChange().equals(before.getChange())
        || !now.getMember();
  }

  /** An order that has had no effect may have been lost, and writes may be waiting for it. */
  private static long repeatMillis(@Nullable NodeStatus status, Order order) {
    boolean unheeded =
        status != null
            && (Records.supersedes(order.getRecord(), status.getRecord())
                || (order.getFence() && !status.getFenced()));
    return unheeded ? UNHEEDED_ORDER_REPEAT_MILLIS : ORDER_REPEAT_MILLIS;
  }

  private void explore(Endpoint address, Set<Endpoint> found) {
    Contact contact = contacts.get(address);
    NodeStatus status = contact == null ? null : contact.status;
    if (found.add(address) && status != null) {
      if (status.hasUpstream()) {
        explore(Records.endpoint(status.getUpstream()), found);
      }
      status.getReplicasList().forEach(replica -> explore(Records.endpoint(replica), found));
    }
  }

  private @Nullable NodeStatus answerOf(Contact contact) {
    NodeStatus status = contact.status;
    boolean alive =
        status != null
            && !contact.refused
            && awake.since(contact.heardAt) <= config.downAfterMillis()
            && status.getStalledMillis() < LONGEST_STALL_MILLIS;
    return alive ? status : null;
  }
}
