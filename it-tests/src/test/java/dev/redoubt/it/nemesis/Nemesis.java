package dev.redoubt.it.nemesis;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Host;
import dev.redoubt.it.support.Network;
import dev.redoubt.it.support.Network.Link;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Strikes a group in rounds: up to three overlapping faults, then healing, after which the group
 * must take writes again by itself. The seed fixes the faults, the roles of their victims and the
 * pauses between them; what the processes make of them varies from run to run.
 *
 * <p>It keeps to the promise's conditions. Nodes keep a log, so killing any number is fair. One
 * folder at most is lost in a round, which begins with the group whole, and a node's only once the
 * group has committed a write without it.
 */
final class Nemesis {
  private static final int MOST_FAULTS_AT_ONCE = 3;
  private static final int LONGEST_STAGGER_MILLIS = 700;
  private static final int LONGEST_HOLD_MILLIS = 3_000;
  private static final Duration LONGEST_STRANDING = Duration.ofSeconds(15);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(1);

  private final Group group;
  private final Network network;
  private final History history;
  private final Random random;
  private final List<Fault> deck = new ArrayList<>();
  private final Multiset<Fault> struck = EnumMultiset.create(Fault.class);
  private final Set<Link> cut = new HashSet<>();
  private final Set<Server> killed = new HashSet<>();
  private final Set<Server> frozen = new HashSet<>();
  private final List<Runnable> whileDown = new ArrayList<>();
  private int foldersLost;

  Nemesis(Group group, Network network, History history, Random random) {
    this.group = group;
    this.network = network;
    this.history = history;
    this.random = random;
  }

  Multiset<Fault> struck() {
    return struck;
  }

  int foldersLost() {
    return foldersLost;
  }

  /**
   * Cuts the primary off with one sentinel and the clients of both, until the rest have replaced
   * it. Whatever it acknowledges meanwhile is lost, and random rounds seldom bring that about.
   */
  void strandThePrimary() {
    awaitCommit();
    group.awaitWhole();
    Server primary = group.primary();
    List<Host> island = List.of(primary.host(), group.sentinels().getLast().host());
    say("stranding " + describe(primary, primary));
    cut(
        Link.between(
            island,
            group.all().stream()
                .map(Server::host)
                .filter(host -> !island.contains(host))
                .toList()));
    // The rest may rightly wait instead, if the replicas had just left the in-sync set.
    long giveUpAt = history.now() + LONGEST_STRANDING.toNanos();
    eventually("the primary is replaced")
        .until(() -> history.now() > giveUpAt || group.primary() != primary);
    heal();
    awaitCommit();
  }

  void playRound() {
    List<Fault> faults = draw();
    // Other rounds strike while the group is still mending.
    if (random.nextBoolean() || faults.contains(Fault.WIPE)) {
      group.awaitWhole();
    }
    Server primary = group.primary();
    for (Fault fault : faults) {
      pause(LONGEST_STAGGER_MILLIS);
      List<Server> victims = lineUp(primary);
      say(fault + ", in the order " + victims.stream().map(v -> describe(v, primary)).toList());
      strike(fault, victims);
      struck.add(fault);
    }
    pause(LONGEST_HOLD_MILLIS);
    heal();
    awaitCommit();
    group.all().forEach(Server::awaitReady);
  }

  private void awaitCommit() {
    long since = history.now();
    eventually("the group takes writes").until(() -> history.hasCommittedSince(since));
  }

  /** From a shuffled deck, so that even a short run has faults of many kinds. */
  private List<Fault> draw() {
    if (deck.isEmpty()) {
      deck.addAll(List.of(Fault.values()));
      Collections.shuffle(deck, random);
    }
    List<Fault> top =
        deck.subList(0, Math.min(deck.size(), 1 + random.nextInt(MOST_FAULTS_AT_ONCE)));
    List<Fault> drawn = List.copyOf(top);
    top.clear();
    return drawn;
  }

  /** Returns every process in a random order, with the primary first half the time. */
  private List<Server> lineUp(Server primary) {
    List<Server> servers = new ArrayList<>(group.all());
    Collections.swap(servers, 0, servers.indexOf(primary));
    Collections.shuffle(servers.subList(random.nextInt(5) < 2 ? 1 : 0, servers.size()), random);
    return servers;
  }

  private void strike(Fault fault, List<Server> servers) {
    Server victim = servers.getFirst();
    List<Host> hosts = servers.stream().map(Server::host).toList();
    List<Host> others = hosts.subList(1, hosts.size());
    List<Host> someOthers = others.subList(0, 1 + random.nextInt(others.size()));
    int island = 1 + random.nextInt(hosts.size() / 2);
    switch (fault) {
      case KILL -> kill(victim);
      case WIPE -> wipe(victim);
      case FREEZE -> freeze(victim);
      case HOST_LOSS -> {
        cut(Link.between(List.of(victim.host()), others));
        kill(victim);
      }
      case PARTITION ->
          cut(Link.between(hosts.subList(0, island), hosts.subList(island, hosts.size())));
      case MUTE -> cut(someOthers.stream().map(to -> new Link(victim.host(), to)).toList());
      case DEAFEN -> cut(someOthers.stream().map(from -> new Link(from, victim.host())).toList());
      case BROKEN_LINK -> cut(Link.between(List.of(victim.host()), others.subList(0, 1)));
      case PLANNED_FAILOVER ->
          demandFailover(servers.stream().filter(group.sentinels()::contains).toList().getFirst());
      case KILL_SENTINELS -> group.sentinels().forEach(this::kill);
      case BLACKOUT -> servers.forEach(this::kill);
    }
  }

  private void cut(Iterable<Link> links) {
    links.forEach(cut::add);
    network.cut(cut);
  }

  private void kill(Server victim) {
    if (killed.add(victim)) {
      assertThat(victim.isAlive()).as("%s is alive until it is killed", victim).isTrue();
      victim.kill();
      frozen.remove(victim);
    }
  }

  private void freeze(Server victim) {
    if (!killed.contains(victim)) {
      victim.signal("STOP");
      frozen.add(victim);
    }
  }

  private void wipe(Server victim) {
    kill(victim);
    long killedAt = history.now();
    whileDown.add(
        () -> {
          if (group.sentinels().contains(victim) || history.hasCommittedSince(killedAt)) {
            say("its folder is lost");
            victim.loseFolder();
            foldersLost++;
          }
        });
  }

  private static void demandFailover(Server sentinel) {
    try (RespClient client = sentinel.host().connect(sentinel.endpoint(), REQUEST_TIMEOUT)) {
      say(sentinel.endpoint() + " says " + client.call("SENTINEL", "FAILOVER", Group.NAME).text());
    } catch (IOException _) {
      say(sentinel.endpoint() + " does not answer");
    }
  }

  private void heal() {
    whileDown.forEach(Runnable::run);
    whileDown.clear();
    say("healing");
    cut.clear();
    network.heal();
    frozen.forEach(server -> server.signal("CONT"));
    frozen.clear();
    killed.forEach(Server::relaunch);
    killed.clear();
  }

  private void pause(int longestMillis) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(longestMillis)));
  }

  private String describe(Server server, Server primary) {
    String role =
        server == primary ? "primary" : group.nodes().contains(server) ? "replica" : "sentinel";
    return role + " " + server.port();
  }

  private static void say(String news) {
    System.out.println(Instant.now() + " " + news);
  }
}
