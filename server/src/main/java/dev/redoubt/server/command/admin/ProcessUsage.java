package dev.redoubt.server.command.admin;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.redoubt.bytes.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What the kernel has charged this process. Java's own figures do not show this memory. */
final class ProcessUsage {
  private static final Path PAGE_COUNTS = Path.of("/proc/self/statm");
  private static final int RESIDENT = 1;

  /** Reading the file costs more than the rest of {@code INFO}. Redis's figure is as old. */
  private static final Supplier<OptionalLong> RECENT =
      Suppliers.memoizeWithExpiration(ProcessUsage::read, Duration.ofMillis(100));

  private ProcessUsage() {}

  /** Empty on systems other than Linux. */
  static OptionalLong residentBytes() {
    return RECENT.get();
  }

  /** The file is in memory, so reading does not block. */
  private static OptionalLong read() {
    try {
      Iterable<String> counts = Splitter.on(' ').split(Files.readString(PAGE_COUNTS));
      return OptionalLong.of(Long.parseLong(Iterables.get(counts, RESIDENT)) * Libc.PAGE_BYTES);
    } catch (IOException e) {
      return OptionalLong.empty();
    }
  }
}
