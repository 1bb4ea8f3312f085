package dev.redoubt.it.support;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * A place where processes and clients run: this machine's loopback, or one of a {@link Network}.
 */
public interface Host {
  Host LOOPBACK = () -> Server.HOST;

  /** Where other hosts reach it. */
  String address();

  /** Where its own processes listen. */
  default String bindAddress() {
    return address();
  }

  /** What makes one of its processes take clients at this port. */
  default List<String> portOptions(int port) {
    return List.of("--port", String.valueOf(port));
  }

  /** Lets other hosts reach a client port, and the control port that goes with it. */
  default void expose(int port) throws IOException {}

  default boolean isFree(int port) {
    return FreePorts.canBind(new InetSocketAddress(bindAddress(), port));
  }

  default Process start(ProcessBuilder builder) throws IOException {
    return builder.start();
  }

  /** Connects from this host. Any platform thread may. */
  default RespClient connect(Endpoint server, Duration timeout) throws IOException {
    return RespClient.connect(server, timeout);
  }
}
