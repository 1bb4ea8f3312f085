package dev.redoubt.sentinel.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.ControlLink;
import dev.redoubt.protocol.control.Halt;
import dev.redoubt.protocol.control.StateFile;
import dev.redoubt.protocol.control.wire.Listener;
import dev.redoubt.protocol.control.wire.NodeControlGrpc;
import dev.redoubt.protocol.control.wire.NodeStatus;
import dev.redoubt.protocol.control.wire.Order;
import dev.redoubt.protocol.control.wire.PeerMessage;
import dev.redoubt.protocol.control.wire.SentinelControlGrpc;
import dev.redoubt.protocol.control.wire.SentinelState;
import dev.redoubt.sentinel.config.Option;
import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.sentinel.group.GroupMonitor;
import dev.redoubt.sentinel.group.GroupView;
import dev.redoubt.sentinel.group.MonitorHost;
import dev.redoubt.sentinel.scripts.ScriptHooks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;

/**
 * Runs one group's monitor in the real world. It is made, used and closed on the sentinel's thread.
 */
public final class GroupDriver implements MonitorHost {
  private static final String FILE_KIND = "redoubt-sentinel";
  private static final int FILE_VERSION = 1;

  private final String name;
  private final Surroundings around;
  private final SentinelConfig config;
  private final HostNames names;
  private final StateFile<SentinelState> file;
  private final ScriptHooks scripts;
  private final RedisReplicas redisReplicas;
  private final Links<Order, NodeStatus> nodes;
  private final Links<Listener, PeerMessage> sentinels;
  private GroupMonitor monitor;
  private Endpoint ownAddress;
  private volatile boolean closed;
  private boolean started;

  /**
   * Reads the group's file and starts to watch.
   *
   * @throws dev.redoubt.protocol.StartupException if the file cannot be used
   */
  GroupDriver(String name, Surroundings around, HostNames names) {
    this.name = name;
    this.around = around;
    this.names = names;
    config = around.config();
    Path path = config.folder().resolve(URLEncoder.encode(name, UTF_8) + ".state");
    file = new StateFile<>(path, FILE_KIND, FILE_VERSION, SentinelState.parser());
    scripts = new ScriptHooks(name, config, around.scripts());
    redisReplicas = new RedisReplicas(this, around, names);
    nodes = new Links<>(this::linkToNode);
    sentinels = new Links<>(this::linkToSentinel);
    ownAddress = config.announced();
    monitor = newMonitor();
    started = true;
  }

  public String name() {
    return name;
  }

  public GroupMonitor monitor() {
    return monitor;
  }

  public GroupView view() {
    return monitor.view();
  }

  public List<RedisReplica> redisReplicas() {
    return redisReplicas.list();
  }

  /** Returns how many voters are in touch with this sentinel, itself included. */
  public int usableSentinels() {
    return 1 + (int) view().sentinels().stream().filter(sentinel -> !sentinel.down()).count();
  }

  public boolean hasMajority() {
    return 2 * usableSentinels() > 1 + view().sentinels().size();
  }

  /** Returns an address as clients are given it. */
  public Endpoint shown(Endpoint address) {
    return config.isOn(Option.ANNOUNCE_HOSTNAMES) ? address : names.numeric(address);
  }

  /** Forgets the members that are gone. */
  public void reset() {
    redisReplicas.reset();
    publishAboutPrimary("+reset-master", "");
  }

  public void publishAboutPrimary(String event, String detail) {
    publish(event, "master " + primaryInWords() + detail);
  }

  void publishAboutReplica(String event, Endpoint replica) {
    publish(
        event,
        "slave %s %s %d @ %s".formatted(replica, replica.host(), replica.port(), primaryInWords()));
  }

  void tick() {
    run(
        () -> {
          monitor.tick();
          redisReplicas.tick();
        });
  }

  /** Takes up a change of the options. */
  void reconfigure() {
    if (!config.group(name).equals(view().config()) || !config.announced().equals(ownAddress)) {
      ownAddress = config.announced();
      monitor = newMonitor();
    }
    keepInTouch(Set.of(), Set.of());
  }

  /** Stops watching for good. */
  void leave() {
    publishAboutPrimary("-monitor", "");
    close();
    try {
      Files.deleteIfExists(file.path());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot delete " + file.path(), e);
    }
  }

  void close() {
    closed = true;
    keepInTouch(Set.of(), Set.of());
  }

  @Override
  public long nowNanos() {
    return System.nanoTime();
  }

  @Override
  public void keepInTouch(Set<Endpoint> nodeAddresses, Set<Endpoint> sentinelAddresses) {
    nodeAddresses.forEach(names::numeric); // So that names are resolved before a client asks.
    nodes.keepOnly(Sets.filter(nodeAddresses, address -> !redisReplicas.contains(address)));
    sentinels.keepOnly(sentinelAddresses);
  }

  @Override
  public void order(Endpoint node, Order order) {
    nodes.send(node, order);
  }

  @Override
  public void tell(String sentinelId, PeerMessage message) {
    around.listeners().tell(sentinelId, message);
  }

  @Override
  public void persist(SentinelState state) {
    if (started) {
      // MicroRaft would log a failure and carry on, voting with a memory that its disk lacks.
      Halt.ifItFails(() -> file.write(state));
    } else {
      file.write(state);
    }
  }

  @Override
  public void publish(String event, String payload) {
    around.events().accept(event, payload);
    scripts.onEvent(event, payload);
  }

  private GroupMonitor newMonitor() {
    return new GroupMonitor(config.group(name), ownAddress, file.read(), this, new SecureRandom());
  }

  private String primaryInWords() {
    Endpoint primary = shown(view().primary().address());
    return name + " " + primary.host() + " " + primary.port();
  }

  private ControlLink<Order, NodeStatus> linkToNode(Endpoint address) {
    return new ControlLink<>(
        address,
        config.get(name, Option.AUTH_PASS),
        NodeControlGrpc.getWatchMethod(),
        around.controlLoop(),
        new ControlLink.Listener<>() {
          @Override
          public void received(NodeStatus status) {
            post(() -> monitor.nodeReported(address, status));
          }

          @Override
          public void refused() {
            post(() -> monitor.nodeRefused(address));
          }

          @Override
          public void unusable(String reason) {
            post(() -> redisReplicas.sighted(address));
          }
        });
  }

  private ControlLink<Listener, PeerMessage> linkToSentinel(Endpoint address) {
    return new ControlLink<>(
        address,
        config.peerPassword(),
        SentinelControlGrpc.getListenMethod(),
        around.controlLoop(),
        new ControlLink.Listener<>() {
          @Override
          public void opened() {
            post(
                () ->
                    sentinels.send(
                        address,
                        Listener.newBuilder().setSentinelId(monitor.sentinelId()).build()));
          }

          @Override
          public void received(PeerMessage message) {
            post(() -> monitor.peerSaid(message));
          }
        });
  }

  /** Hands an event from any thread to the sentinel's. */
  void post(Runnable event) {
    if (!closed) {
      around.loop().execute(() -> run(event));
    }
  }

  private void run(Runnable event) {
    if (!closed) {
      Halt.ifItFails(event);
      around.onChange().run();
    }
  }
}
