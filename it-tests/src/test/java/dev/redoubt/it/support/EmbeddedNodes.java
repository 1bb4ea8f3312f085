package dev.redoubt.it.support;

import dev.redoubt.server.Node;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts nodes in the test's JVM, and stops them after each test. One costs a small part of what a
 * process does, so it serves wherever no signal, output or memory of a process is looked at. A
 * fault that halts a node ends this JVM, and a node's data is not freed before then.
 */
public final class EmbeddedNodes implements AfterEachCallback {
  private static final List<String> USUAL_OPTIONS =
      List.of("--bind " + Server.HOST, "--loglevel warning", "--replica-warm-up-delay -1");

  private final List<EmbeddedNode> nodes = new ArrayList<>();
  private final List<File> folders = new ArrayList<>();

  /** A node that has loaded its data, with {@code options} as for redis-server. */
  public EmbeddedNode start(String... options) {
    folders.add(Files.newTemporaryFolder());
    List<String> arguments = new ArrayList<>(USUAL_OPTIONS);
    arguments.addAll(
        List.of("--port", "" + FreePorts.next(), "--dir", folders.getLast().getPath()));
    arguments.addAll(List.of(options));
    nodes.add(new EmbeddedNode(Node.start(arguments)));
    return nodes.getLast();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    nodes.reversed().forEach(EmbeddedNode::stop);
    nodes.clear();
    folders.forEach(Files::delete);
    folders.clear();
  }
}
