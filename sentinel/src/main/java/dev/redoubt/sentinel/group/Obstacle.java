package dev.redoubt.sentinel.group;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.Member;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why the sentinels cannot go on by themselves.
 *
 * @param node the node that it is about, if any
 */
public record Obstacle(Kind kind, @Nullable Endpoint node) {
  /** The kinds of stop. */
  public enum Kind {
    NO_MAJORITY("no majority of the sentinels is in touch"),
    NO_QUORUM("fewer sentinels are in touch than the quorum that must find the primary down"),
    TAKEOVER("must answer before new sentinels may take over"),
    NODE_ABSENT("was in sync and does not answer"),
    NODE_LOADING("is loading its data"),
    FOLDER_LOST("was in sync and has lost its folder"),
    HOLDS_MORE("holds more than the node that would be promoted"),
    MAY_HOLD_DATA("does not answer and may hold the only data");

    private final String problem;

    Kind(String problem) {
      this.problem = problem;
    }

    /** Returns one word for programs, such as {@code node-absent}. */
    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  static Obstacle at(Member member, Kind kind) {
    return new Obstacle(kind, Records.clientEndpoint(member));
  }

  /** Returns a sentence for people, without a full stop. */
  public String description() {
    return node == null ? kind.problem : node + " " + kind.problem;
  }
}
