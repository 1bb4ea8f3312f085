package dev.redoubt.it.support;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.server.Node;

/** A node in the test's JVM. {@link EmbeddedNodes} starts it. */
public record EmbeddedNode(Node node) implements Responder {
  @Override
  public Endpoint endpoint() {
    return new Endpoint(Server.HOST, node.port());
  }

  /** Leaves its files as a clean stop does. */
  public void stop() {
    node.close();
  }
}
