package dev.redoubt.it.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Tells from Linux's {@code /proc} which process made a connection over loopback. */
final class Sockets {
  private static final int LOCAL = 1;
  private static final int REMOTE = 2;
  private static final int INODE = 9;

  private Sockets() {}

  /** Returns the name by which a process's descriptor refers to the other end. */
  static String farEndOf(Socket accepted) throws IOException {
    String far = ":%04X".formatted(accepted.getPort());
    String near = ":%04X".formatted(accepted.getLocalPort());
    for (String table : List.of("tcp6", "tcp")) {
      Path path = Path.of("/proc/net", table);
      for (String line : Files.exists(path) ? Files.readAllLines(path) : List.<String>of()) {
        if (line.contains(far)) {
          String[] fields = line.strip().split(" +", -1);
          if (fields[LOCAL].endsWith(far) && fields[REMOTE].endsWith(near)) {
            return "socket:[" + fields[INODE] + "]";
          }
        }
      }
    }
    throw new IOException("the other end has closed");
  }

  static boolean isHeldBy(long pid, String socket) {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.anyMatch(descriptor -> refersTo(descriptor, socket));
    } catch (IOException | UncheckedIOException _) {
      return false;
    }
  }

  private static boolean refersTo(Path descriptor, String socket) {
    try {
      return Files.readSymbolicLink(descriptor).toString().equals(socket);
    } catch (IOException _) {
      return false;
    }
  }
}
