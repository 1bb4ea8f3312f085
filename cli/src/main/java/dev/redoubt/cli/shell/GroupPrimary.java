package dev.redoubt.cli.shell;

import dev.redoubt.cli.connect.Connector;
import dev.redoubt.cli.connect.Endpoints;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.cli.connect.ToolException;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.resp.Fields;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** Whichever node a group's sentinels call the primary. One sentinel leads to the others. */
final class GroupPrimary implements Target {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  private final Connector connector;
  private final String group;
  private final Duration patience;
  private final Duration stepTimeout;

  /** The one whose answer last proved right comes first. */
  private final SequencedSet<Endpoint> sentinels = new LinkedHashSet<>();

  private @Nullable Endpoint primary;

  /** It waits {@code patience} for a failover to end, and {@code stepTimeout} for each answer. */
  GroupPrimary(Connector connector, String group, Duration patience, Duration stepTimeout) {
    this.connector = connector;
    this.group = group;
    this.patience = patience;
    this.stepTimeout = stepTimeout;
    sentinels.add(connector.endpoint(Connector.SENTINEL_PORT));
  }

  @Override
  public Link connect(Credentials credentials) throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      ToolException failure = null;
      boolean isAnyUp = false;
      for (Endpoint sentinel : List.copyOf(sentinels)) {
        try {
          Optional<Endpoint> answer = ask(sentinel);
          isAnyUp = true;
          Endpoint named = answer.orElseThrow(() -> namesNone(sentinel));
          Link link = connectIfPrimary(named, credentials);
          sentinels.addFirst(sentinel);
          primary = named;
          return link;
        } catch (ToolException e) {
          failure = failure == null || e.exit() == Exit.DENIED ? e : failure;
        }
      }
      boolean isLate = patience.isPositive() && System.nanoTime() - start > patience.toNanos();
      if (failure != null && (!isAnyUp || isLate || failure.exit() == Exit.DENIED)) {
        throw failure;
      }
      Thread.sleep(RETRY_PAUSE);
    }
  }

  @Override
  public boolean canMove() {
    return true;
  }

  @Override
  public boolean hasMoved() {
    for (Endpoint sentinel : List.copyOf(sentinels)) {
      try {
        return !ask(sentinel).orElseThrow(() -> namesNone(sentinel)).equals(primary);
      } catch (ToolException _) {
        sentinels.addLast(sentinel);
      }
    }
    return false;
  }

  /** Empty if the sentinel is out of touch, or has yet to find the group. */
  private Optional<Endpoint> ask(Endpoint sentinel) {
    try (RespClient client = connector.openSentinel(sentinel, stepTimeout)) {
      RespValue reply = client.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", group);
      if (reply.text().startsWith("ERR unknown command")) {
        throw new ToolException(
            Exit.USAGE, "--group needs a sentinel, and " + sentinel + " is none");
      }
      List<String> address = ToolException.check(sentinel, reply).texts();
      RespValue peers = client.call("SENTINEL", "SENTINELS", group);
      if (address.size() != 2 && peers.isError()) {
        throw ToolException.unknownGroup(sentinel, group);
      }
      for (RespValue peer : peers.elements()) {
        Fields fields = Fields.of(peer);
        sentinels.add(Endpoints.of(fields.text("ip"), fields.text("port")));
      }
      return address.size() == 2
          ? Optional.of(Endpoints.of(address.getFirst(), address.getLast()))
          : Optional.empty();
    } catch (IOException e) {
      throw ToolException.lost(sentinel, e);
    }
  }

  private ToolException namesNone(Endpoint sentinel) {
    return new ToolException(
        Exit.NO_QUORUM,
        "the sentinel at %s cannot name the primary of %s; 'redoubt status' says why"
            .formatted(sentinel, group));
  }

  /** A sentinel may be behind, so the node has the last word, if its user may ask. */
  private Link connectIfPrimary(Endpoint node, Credentials credentials) {
    RespClient client = connector.openNode(node, stepTimeout, credentials);
    try {
      try {
        RespValue role = client.call("ROLE");
        if (!role.isError() && !role.texts().contains("master")) {
          throw new IOException("the sentinels name it, but it is not the primary");
        }
        return new Link(node.toString(), client);
      } catch (IOException e) {
        client.close();
        throw e;
      }
    } catch (IOException e) {
      throw ToolException.unreachable(node, e);
    }
  }
}
