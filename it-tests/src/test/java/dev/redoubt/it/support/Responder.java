package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Something that answers RESP: a {@link Server} or an {@link EmbeddedNode}. */
public interface Responder {
  Endpoint endpoint();

  default int port() {
    return endpoint().port();
  }

  default RespClient connect() throws IOException {
    return RespClient.connect(endpoint(), Patience.TIMEOUT);
  }

  /** Sends one command over a connection of its own. */
  default RespValue call(String... words) {
    try (RespClient client = connect()) {
      return client.call(words);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Repeats a command until it succeeds, so it must be one that may run twice. A group's primary
   * closes its clients whenever a replica is two seconds late.
   */
  default RespValue insist(String... words) {
    return eventually(this + " accepts " + words[0])
        .until(() -> call(words), reply -> !reply.isError());
  }

  /** The value of a field of {@code INFO}, or the empty string if there is none. */
  default String info(String field) {
    return call("INFO")
        .text()
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1))
        .findFirst()
        .orElse("");
  }
}
