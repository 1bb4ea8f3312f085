package dev.redoubt.server;

import static java.util.stream.Collectors.joining;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.disk.Drive;
import dev.redoubt.server.engine.Engine;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.util.Files;

/** A node in this process, on a free port, with a client of its own. */
public final class TestNode implements AutoCloseable {
  /**
   * However long a test takes, no ping moves an offset, no link is given up and no drill begins.
   */
  private static final List<String> UNHURRIED =
      List.of(
          "--repl-ping-replica-period 3600",
          "--repl-timeout 3600",
          "--shutdown-timeout " + Patience.TIMEOUT.toSeconds(),
          "--replica-warm-up-delay -1");

  private final File dir = Files.newTemporaryFolder();
  private final Node node;
  private final List<RespClient> clients = new ArrayList<>();
  private RespClient client;

  public TestNode(String... options) {
    this(new Drive(), options);
  }

  public TestNode(Drive drive, String... options) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--port any", "--bind 127.0.0.1", "--loglevel warning", "--dir", dir.getPath()));
    arguments.addAll(UNHURRIED);
    arguments.addAll(List.of(options));
    try {
      node = Node.start(arguments, drive);
    } catch (RuntimeException e) {
      Files.delete(dir);
      throw e;
    }
  }

  public Node service() {
    return node;
  }

  public Engine engine() {
    return node.engine();
  }

  public Endpoint endpoint() {
    return new Endpoint("127.0.0.1", node.port());
  }

  /** A further client, which closes with the node. */
  public RespClient connect() throws IOException {
    clients.add(RespClient.connect(endpoint(), Patience.TIMEOUT));
    return clients.getLast();
  }

  public RespValue call(String... words) {
    try {
      if (client == null) {
        client = connect();
      }
      return client.call(words);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends words that are separated by spaces, and shows the reply like {@code [a, nil, 1]}. */
  public String ask(String command) {
    return show(call(command.split(" ", -1)));
  }

  public static String show(RespValue reply) {
    if (reply.isNil()) {
      return "nil";
    }
    return "*~%>".indexOf(reply.type()) < 0
        ? reply.text()
        : reply.elements().stream().map(TestNode::show).collect(joining(", ", "[", "]"));
  }

  @Override
  public void close() throws IOException {
    for (RespClient open : clients) {
      open.close();
    }
    node.close();
    Files.delete(dir);
  }
}
