package dev.redoubt.server.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Linux says of the memory of the machine, and of each control group around this process.
 *
 * <p>Java's own figures will not do: they count cached files as memory in use, and a node that logs
 * its writes soon fills its container with those. The files are in memory, so reading does not
 * block. Clients wait for it all the same, and it runs too seldom to be compiled: keep it plain.
 */
final class SystemMemory {
  record Supply(String owner, long limitBytes, long availableBytes) {
    private static final int RESERVE_DIVISOR = 16;
    private static final long MIN_RESERVE_BYTES = 32L << 20;
    private static final long MAX_RESERVE_BYTES = 1L << 30;

    /** Kept for buffers, the Java heap and the commands that free memory. */
    long reserveBytes() {
      return Math.clamp(limitBytes / RESERVE_DIVISOR, MIN_RESERVE_BYTES, MAX_RESERVE_BYTES);
    }

    long spareBytes() {
      return availableBytes - reserveBytes();
    }
  }

  /** Where a version of control groups keeps its figures. */
  private enum Version {
    ONE("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    TWO("sys/fs/cgroup", "memory.max", "memory.current", "");

    final String mount;
    final String limitFile;
    final String usageFile;
    final String statPrefix;

    Version(String mount, String limitFile, String usageFile, String statPrefix) {
      this.mount = mount;
      this.limitFile = limitFile;
      this.usageFile = usageFile;
      this.statPrefix = statPrefix;
    }
  }

  private record Group(Version version, Path folder) {}

  /** Version 1 spells "no limit" as a number above this. */
  private static final long UNLIMITED_BYTES = 1L << 62;

  private static final long UNKNOWN = -1;
  private static final List<String> CACHES =
      List.of("active_file", "inactive_file", "slab_reclaimable");
  private static final Pattern MEMBERSHIP = Pattern.compile("(?m)^\\d+:([^:\\n]*):/(.*)$");

  private final Path root;
  private final List<Group> groups = new ArrayList<>();

  SystemMemory(Path root) {
    this.root = root;
    MEMBERSHIP
        .matcher(read(root.resolve("proc/self/cgroup")))
        .results()
        .forEach(line -> addGroups(line.group(1), line.group(2)));
  }

  /** In a container the path may be the host's, of which only the top folder is there. */
  private void addGroups(String controllers, String path) {
    if (controllers.isEmpty() || Splitter.on(',').splitToList(controllers).contains("memory")) {
      Version version = controllers.isEmpty() ? Version.TWO : Version.ONE;
      Path mount = root.resolve(version.mount);
      Stream.iterate(mount.resolve(path), folder -> folder.startsWith(mount), Path::getParent)
          .filter(folder -> Files.exists(folder.resolve(version.limitFile)))
          .forEach(folder -> groups.add(new Group(version, folder)));
    }
  }

  /** The supply that will run out first. Empty on other systems. */
  Optional<Supply> scarcest() {
    Optional<Supply> scarcest = machine();
    for (Group group : groups) {
      Supply supply = supplyOf(group);
      if (supply != null
          && (scarcest.isEmpty() || supply.spareBytes() < scarcest.get().spareBytes())) {
        scarcest = Optional.of(supply);
      }
    }
    return scarcest;
  }

  Optional<Supply> machine() {
    String figures = readFigures(root.resolve("proc/meminfo"));
    long available = figure(figures, "MemAvailable:");
    if (available == UNKNOWN) {
      return Optional.empty();
    }
    long swap = Math.max(figure(figures, "SwapFree:"), 0);
    long total = figure(figures, "MemTotal:");
    return Optional.of(new Supply("machine", total * 1024, (available + swap) * 1024));
  }

  private static @Nullable Supply supplyOf(Group group) {
    long limit = number(read(group.folder.resolve(group.version.limitFile)));
    if (limit == UNKNOWN || limit >= UNLIMITED_BYTES) {
      return null;
    }
    long usage = number(read(group.folder.resolve(group.version.usageFile)));
    return usage == UNKNOWN ? null : new Supply("container", limit, limit - usage + cached(group));
  }

  private static long cached(Group group) {
    String figures = readFigures(group.folder.resolve("memory.stat"));
    long bytes = 0;
    for (String name : CACHES) {
      bytes += Math.max(figure(figures, group.version.statPrefix + name), 0);
    }
    return bytes;
  }

  /** So that every line has a line feed on both sides. */
  private static String readFigures(Path file) {
    return "\n" + read(file) + "\n";
  }

  /** From the line that starts with {@code name}. */
  private static long figure(String figures, String name) {
    int at = figures.indexOf("\n" + name + " ");
    if (at < 0) {
      return UNKNOWN;
    }
    int start = at + 1 + name.length();
    return number(figures.substring(start, figures.indexOf('\n', start)).replace("kB", ""));
  }

  private static long number(String text) {
    return Objects.requireNonNullElse(Longs.tryParse(text.strip()), UNKNOWN);
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
