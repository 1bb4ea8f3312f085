package dev.redoubt.cli.bench.load;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** A connected {@link Crowd}. It decides when each connection sends. */
public final class Clients {
  /** Its answer shows that the server has accepted the connection. */
  private static final List<List<String>> DEFAULT_GREETING = List.of(List.of("PING"));

  private final Crowd crowd;
  private final Template greeting;
  private final Queue<Connection> idle = new ArrayDeque<>();
  private Plan plan = Plan.times(0);
  private Tally tally = new Tally();
  private boolean reconnects;

  Clients(Crowd crowd) {
    this.crowd = crowd;
    greeting = Template.literal(crowd.greeting().isEmpty() ? DEFAULT_GREETING : crowd.greeting());
  }

  /**
   * Begins a new tally and follows {@code next}, for as long as {@link Load#run} runs any crowd of
   * the same load.
   */
  public void start(Plan next) throws IOException {
    plan = next;
    tally = new Tally();
    sendWhatIsDue(tally.startNanos());
  }

  public Tally tally() {
    return tally;
  }

  /** From now on each batch goes over a new connection, without the greeting. */
  public void reconnectForEachBatch() {
    reconnects = true;
  }

  boolean reconnects() {
    return reconnects;
  }

  int connections() {
    return crowd.connections();
  }

  Template greeting() {
    return greeting;
  }

  int idleConnections() {
    return idle.size();
  }

  boolean isWaiting() {
    return idle.size() < crowd.connections();
  }

  void onIdle(Connection connection, long now) throws IOException {
    idle.add(connection);
    sendWhatIsDue(now);
  }

  void sendWhatIsDue(long now) throws IOException {
    while (nanosUntilSend(now) <= 0) {
      int templates = (int) Math.min(crowd.depth(), plan.count() - tally.templates());
      long due = plan.perSecond() > 0 ? nextDue(now) : System.nanoTime();
      tally.countSent(templates);
      idle.remove().send(templates, due);
    }
  }

  /** {@link Long#MAX_VALUE} if nothing is left to send, or no connection is free. */
  long nanosUntilSend(long now) {
    return idle.isEmpty() || !hasMore(now) ? Long.MAX_VALUE : nextDue(now) - now;
  }

  boolean hasMore(long now) {
    return tally.templates() < plan.count() && nextDue(now) - tally.startNanos() < plan.nanos();
  }

  private long nextDue(long now) {
    return plan.perSecond() > 0
        ? tally.startNanos() + (long) (tally.templates() * 1e9 / plan.perSecond())
        : now;
  }
}
