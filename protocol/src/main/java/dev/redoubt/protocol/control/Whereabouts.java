package dev.redoubt.protocol.control;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.config.Types;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What came of asking a process, at its client port, where its control port is. */
sealed interface Whereabouts {
  Duration TIMEOUT = Duration.ofSeconds(1);

  Pattern PORT_IN_INFO =
      Pattern.compile("^" + ControlServer.INFO_FIELD + ":(\\d{1,5})$", Pattern.MULTILINE);

  record Found(InetSocketAddress controlPort) implements Whereabouts {}

  /** Nothing listens on the client port. */
  record Refused() implements Whereabouts {}

  /** The operator should know the reason. */
  record Unusable(String reason) implements Whereabouts {}

  /** It did not answer, or is still starting. */
  record Unknown() implements Whereabouts {}

  /** Blocks on the name service and on the network. */
  static Whereabouts ask(Endpoint target, Credentials credentials) {
    try {
      // Once, so that both ports are those of one host.
      InetAddress host = InetAddress.getByName(target.host());
      try (var client =
          RespClient.connect(new Endpoint(host.getHostAddress(), target.port()), TIMEOUT)) {
        return ask(client, host, credentials);
      }
    } catch (ConnectException e) {
      return new Refused();
    } catch (UnknownHostException e) {
      return new Unusable("its name does not resolve");
    } catch (IOException e) {
      return new Unknown();
    }
  }

  private static Whereabouts ask(RespClient client, InetAddress host, Credentials credentials)
      throws IOException {
    RespValue auth = credentials.isEmpty() ? null : client.call(credentials.authCommand());
    RespValue info = client.call("INFO", "server");
    if (info.isError()) {
      return new Unusable(
          auth != null && auth.isError() ? Credentials.withoutQuotes(auth.text()) : info.text());
    }
    Matcher field = PORT_IN_INFO.matcher(info.text());
    int port = field.find() ? Integer.parseInt(field.group(1)) : -1;
    if (port < 0 || port > Types.MAX_PORT) {
      return new Unusable(
          "it is not Redoubt. Sentinels repoint a Redis replica, but manage no Redis primary");
    }
    return port == 0 ? new Unknown() : new Found(new InetSocketAddress(host, port));
  }
}
