package dev.redoubt.it.nemesis;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Clients on every host, so that some are stranded with whatever is cut off. */
final class Workload implements AutoCloseable {
  /**
   * Keys are given up after a while, so that one unanswered pop cannot excuse a much later loss.
   */
  private static final Duration KEY_LIFE = Duration.ofSeconds(5);

  private enum Habit {
    WORKER(false, 40),
    /** Has no write to get stuck on, so it goes on asking a primary that is cut off. */
    READER(true, 60),
    /** Sleeps through failovers, and then asks over its old connection. */
    SLEEPER(true, 1_500);

    final boolean onlyReads;
    final int longestPauseMillis;

    Habit(boolean onlyReads, int longestPauseMillis) {
      this.onlyReads = onlyReads;
      this.longestPauseMillis = longestPauseMillis;
    }
  }

  private final Group group;
  private final History history;
  private final long startedAt;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();

  Workload(Group group, History history, Random random) {
    this.group = group;
    this.history = history;
    startedAt = history.now();
    for (Server server : group.all()) {
      start(server.host(), Habit.WORKER, random);
      start(server.host(), group.nodes().contains(server) ? Habit.READER : Habit.SLEEPER, random);
    }
  }

  /** Reads every register and counter and empties every queue, so that any loss shows. */
  void audit() {
    try (var client = new Client(group.nodes().getFirst().host(), group, 0, history)) {
      for (Key key : history.keys()) {
        long value;
        do {
          value = observe(client, key).value();
        } while (key.type() == Key.Type.QUEUE && value != Operation.NOTHING);
      }
    }
  }

  @Override
  public void close() {
    stopping.countDown();
    clients.forEach(CompletableFuture::join);
  }

  private static Operation observe(Client client, Key key) {
    return eventually("the group shows " + key)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> client.perform(key, key.type().observation), Optional::isPresent)
        .orElseThrow();
  }

  private void start(Host host, Habit habit, Random seeds) {
    Random random = new Random(seeds.nextLong());
    clients.add(
        CompletableFuture.runAsync(
            () -> work(host, habit, random), Thread.ofPlatform().name("client").daemon()::start));
  }

  private void work(Host host, Habit habit, Random random) {
    List<Key.Type> types =
        habit.onlyReads ? List.of(Key.Type.REGISTER, Key.Type.COUNTER) : List.of(Key.Type.values());
    try (var client = new Client(host, group, random.nextInt(group.sentinels().size()), history)) {
      while (!Uninterruptibles.awaitUninterruptibly(
          stopping, random.nextInt(habit.longestPauseMillis), MILLISECONDS)) {
        Key.Type type = types.get(random.nextInt(types.size()));
        client.perform(
            new Key(type, (history.now() - startedAt) / KEY_LIFE.toNanos()),
            habit.onlyReads || random.nextBoolean() ? type.observation : type.update);
      }
    }
  }
}
