package dev.redoubt.it.support;

import static dev.redoubt.it.support.Patience.eventually;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A process that answers RESP: a node or a sentinel, ours or a peer's. */
public final class Server extends Child implements Responder {
  public static final String HOST = "127.0.0.1";

  private final int port;
  private Credentials credentials = Credentials.NONE;

  Server(Host host, Map<String, String> environment, List<String> command, Path folder, int port) {
    super(host, environment, command, folder);
    this.port = port;
    expose();
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public Endpoint endpoint() {
    return new Endpoint(host.address(), port);
  }

  @Override
  public RespClient connect() throws IOException {
    return host.connect(endpoint(), Patience.TIMEOUT);
  }

  /** Has {@link #call} present these first. */
  public Server signingInAs(Credentials given) {
    credentials = given;
    return this;
  }

  @Override
  public RespValue call(String... words) {
    try (RespClient client = connect()) {
      if (!credentials.isEmpty()) {
        client.call(credentials.authCommand());
      }
      return client.call(words);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void configure(String name, String value) {
    insist("CONFIG", "SET", name, value);
  }

  /** Kills the process if it still runs, and starts it again on the same port and folder. */
  public void restart() {
    relaunch();
    awaitReady();
  }

  /** As {@link #restart}, but awaits nothing. */
  public void relaunch() {
    kill();
    FreePorts.awaitRelease(host, port);
    launch();
  }

  /** Adds to the command line of the next start. */
  public void addOptions(String... options) {
    builder.command().addAll(List.of(options));
  }

  /** Has the next start take place on another host. */
  public void moveTo(Host next) {
    host = next;
    List<String> command = builder.command();
    command.set(command.indexOf("--bind") + 1, next.bindAddress());
    expose();
  }

  private void expose() {
    try {
      host.expose(port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Server awaitReady() {
    eventually(this + " answers")
        .failFast("it exited", () -> !isAlive())
        .until(() -> !call("PING").content().startsWith("LOADING"));
    return this;
  }
}
