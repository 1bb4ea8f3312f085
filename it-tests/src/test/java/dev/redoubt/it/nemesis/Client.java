package dev.redoubt.it.nemesis;

import dev.redoubt.it.nemesis.Operation.Action;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A sentinel client as Redis specifies one: it asks a sentinel for the primary, checks its {@code
 * ROLE}, and stays until something goes wrong. It never sends a request twice.
 */
final class Client implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMillis(750);

  private final Host host;
  private final List<Endpoint> sentinels;
  private final History history;
  private int turn;
  private RespClient primary;

  Client(Host host, Group group, int firstSentinel, History history) {
    this.host = host;
    this.sentinels = group.sentinels().stream().map(Server::endpoint).toList();
    this.turn = firstSentinel;
    this.history = history;
  }

  /** Returns the operation, unless it surely had no effect or its outcome is unknown. */
  Optional<Operation> perform(Key key, Action action) {
    if (primary == null && !findPrimary()) {
      return Optional.empty();
    }
    long sent = action.sendsValue() ? history.newValue() : Operation.NOTHING;
    long start = history.now();
    try {
      RespValue reply =
          action.sendsValue()
              ? primary.call(action.name(), key.toString(), Long.toString(sent))
              : primary.call(action.name(), key.toString());
      // An error promises that nothing happened. If something did, the check will trip over it.
      if (!reply.isError()) {
        long value = action.sendsValue() || reply.isNil() ? sent : reply.number();
        var operation = new Operation(action, value, start, history.now());
        history.add(key, operation);
        return Optional.of(operation);
      }
    } catch (IOException _) {
      history.add(key, new Operation(action, sent, start, Operation.NEVER));
    }
    close();
    return Optional.empty();
  }

  @Override
  public void close() {
    try (RespClient _ = primary) {
      primary = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean findPrimary() {
    try (RespClient sentinel = host.connect(sentinels.get(turn % sentinels.size()), TIMEOUT)) {
      List<String> address =
          sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", Group.NAME).texts();
      if (!address.isEmpty()) {
        primary =
            host.connect(
                new Endpoint(address.getFirst(), Integer.parseInt(address.getLast())), TIMEOUT);
        if (primary.call("ROLE").texts().indexOf("master") == 0) {
          return true;
        }
      }
    } catch (IOException _) {
      // The next sentinel may know better.
    }
    close();
    turn++;
    return false;
  }
}
