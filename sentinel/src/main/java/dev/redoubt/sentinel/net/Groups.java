package dev.redoubt.sentinel.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.redoubt.protocol.control.AwakeClock;
import dev.redoubt.sentinel.config.MonitorLine;
import dev.redoubt.sentinel.config.Option;
import dev.redoubt.sentinel.config.SentinelConfig;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The groups that a sentinel watches, kept in step with its options. A change that cannot be saved
 * throws {@link java.io.UncheckedIOException}.
 */
public final class Groups implements AutoCloseable {
  private final Map<String, GroupDriver> drivers = new LinkedHashMap<>();
  private final List<GroupDriver> leaving = new ArrayList<>();
  private final Surroundings around;
  private final SentinelConfig config;
  private final HostNames names;
  private final Future<?> ticks;

  public Groups(Surroundings around) {
    this.around = around;
    config = around.config();
    names = new HostNames(InetAddress::getByName, around.errands());
    // One timer for all, so that more groups do not mean more wake-ups.
    ticks =
        around.loop().scheduleWithFixedDelay(this::tick, 0, AwakeClock.TICK_MILLIS, MILLISECONDS);
  }

  /**
   * Starts to watch the groups that the options name.
   *
   * @throws dev.redoubt.protocol.StartupException if the file of one cannot be used
   */
  public void start() {
    config.groupNames().forEach(this::watch);
  }

  public Collection<GroupDriver> all() {
    return Collections.unmodifiableCollection(drivers.values());
  }

  public @Nullable GroupDriver find(String name) {
    return drivers.get(name);
  }

  /** Adds a group that is not watched yet. */
  public void monitor(String name, MonitorLine line) {
    config.monitor(name, line);
    try {
      watch(name);
    } catch (RuntimeException e) {
      config.remove(name);
      throw e;
    }
  }

  public void remove(GroupDriver group) {
    config.remove(group.name());
    drivers.remove(group.name());
    leaving.add(group);
    group.publishAboutPrimary("-monitor", "");
    group.leave();
  }

  public void set(GroupDriver group, Map<Option, String> changes) {
    config.set(group.name(), changes);
    group.reconfigure();
  }

  public void set(Map<Option, String> changes) {
    config.set(changes);
    drivers.values().forEach(GroupDriver::reconfigure);
  }

  @Override
  public void close() {
    ticks.cancel(false);
    drivers.values().forEach(GroupDriver::close);
    leaving.forEach(GroupDriver::close);
  }

  private void tick() {
    drivers.values().forEach(GroupDriver::tick);
    leaving.forEach(GroupDriver::tick);
    leaving.removeIf(GroupDriver::isClosed);
  }

  private void watch(String name) {
    drivers.put(name, new GroupDriver(name, around, names));
  }
}
