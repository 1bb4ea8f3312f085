package dev.redoubt.server.storage.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.memory.Relocation;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The consumer groups of a stream, in the order of their names. */
public final class Groups {
  private final StreamValue stream;
  private final Index indexes;

  Groups(StreamValue stream) {
    this.stream = stream;
    this.indexes = stream.indexes;
  }

  public int size() {
    return Index.size(index());
  }

  public Group at(int rank) {
    return withKey(indexes.at(index(), rank));
  }

  public @Nullable Group find(Slice name) {
    long key = indexes.find(index(), name);
    return key == 0 ? null : withKey(key);
  }

  /** No group has this name yet. */
  public Group add(Slice name, StreamId lastDelivered, long entriesRead) {
    stream.anchor.beforeBookkeeping();
    Group group = new Group(stream, indexes.addNamed(index(), Group.NAME, name));
    group.setPosition(lastDelivered, entriesRead);
    return group;
  }

  public void delete(Group group) {
    boolean more;
    do {
      more = releasePartOf(group);
    } while (more);
  }

  /** Does what {@code references} asks before an entry is removed, and says whether it may be. */
  public boolean letGo(StreamId id, References references, BiConsumer<Group, StreamId> onDropped) {
    for (int rank = 0; references != References.KEEPREF && rank < size(); rank++) {
      Group group = at(rank);
      if (references == References.DELREF) {
        if (group.acknowledge(id)) {
          onDropped.accept(group, id);
        }
      } else if (group.lastDelivered().isBefore(id) || group.findPending(id) != null) {
        return false;
      }
    }
    return true;
  }

  /** Frees one block, and says whether there was one. */
  boolean releaseOne() {
    if (size() == 0) {
      return false;
    }
    releasePartOf(at(0));
    return true;
  }

  /** Says whether some of the group is left. */
  private boolean releasePartOf(Group group) {
    stream.anchor.beforeBookkeeping();
    if (group.pending().size() > 0) {
      group.remove(group.pending().at(group.pending().size() - 1));
    } else if (group.consumers() > 0) {
      group.deleteConsumer(group.consumerAt(0));
    } else {
      indexes.deleteNamed(index(), Group.NAME, group.address);
      return false;
    }
    return true;
  }

  void copy(Groups original) {
    for (int rank = 0; rank < original.size(); rank++) {
      Group group = original.at(rank);
      add(group.name(), group.lastDelivered(), group.entriesRead()).copy(group);
    }
  }

  boolean relocate(Relocation relocation) {
    return relocation.inTurn(
        () ->
            Index.relocate(
                index(), relocation, key -> Index.moveNamed(Group.NAME, key, relocation)),
        () -> relocation.each(size(), rank -> at((int) rank).relocate(relocation)));
  }

  private Group withKey(long key) {
    return new Group(stream, key - Group.NAME);
  }

  private long index() {
    return stream.header() + StreamValue.GROUPS;
  }
}
