package dev.redoubt.server.command.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the kernel has charged this process. Java's own figures do not split the time or show this
 * memory.
 */
record ProcessUsage(double userSeconds, double systemSeconds, long residentBytes) {
  private static final Pattern RESIDENT_KB = Pattern.compile("VmRSS:\\s*(\\d+)");
  private static final double TICKS_PER_SECOND = 100;

  // Counted from the field after the program's name, which may itself hold spaces.
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;

  /** Empty on systems other than Linux. These files are in memory, so reading does not block. */
  static Optional<ProcessUsage> read() {
    try {
      String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
      String status = Files.readString(Path.of("/proc/self/status"), ISO_8859_1);
      List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
      return RESIDENT_KB
          .matcher(status)
          .results()
          .findFirst()
          .map(
              resident ->
                  new ProcessUsage(
                      Long.parseLong(fields.get(USER_TICKS)) / TICKS_PER_SECOND,
                      Long.parseLong(fields.get(SYSTEM_TICKS)) / TICKS_PER_SECOND,
                      Long.parseLong(resident.group(1)) * 1024));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
