package dev.redoubt.server;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A connection that is spoken to, and heard, in the notation of {@link TestNode#ask}. */
public final class TestClient {
  private final RespClient client;

  public TestClient(TestNode node) throws IOException {
    client = node.connect();
  }

  public static TestClient resp3(TestNode node) throws IOException {
    TestClient client = new TestClient(node);
    client.ask("HELLO 3");
    return client;
  }

  public void send(String command) {
    try {
      client.send(command.split(" ", -1));
      client.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String ask(String command) {
    send(command);
    return next();
  }

  /** Waits for a reply or a message. A push is shown after a {@code >}. */
  public String next() {
    try {
      RespValue value = client.receive();
      return (value.type() == '>' ? ">" : "") + TestNode.show(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All that has been sent to it so far and not yet read. */
  public List<String> drain() {
    List<String> heard = new ArrayList<>();
    for (String next = ask("PING drained"); !next.contains("drained"); next = next()) {
      heard.add(next);
    }
    return heard;
  }
}
