package dev.redoubt.cli.service;

import com.google.common.base.Strings;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.Supervision;
import dev.redoubt.protocol.net.NotifySocket;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports to the systemd that runs this process as a unit of {@code Type=notify}. */
record Systemd(String socket) implements Onlooker {
  private static final Logger LOG = LoggerFactory.getLogger(Systemd.class);

  static Optional<Systemd> of(Settings settings) {
    String socket = Strings.nullToEmpty(System.getenv("NOTIFY_SOCKET"));
    return settings.get(CommonSettings.SUPERVISED) == Supervision.NO || socket.isEmpty()
        ? Optional.empty()
        : Optional.of(new Systemd(socket));
  }

  @Override
  public void ready() {
    tell("STATUS=Ready to accept connections\nREADY=1\n");
  }

  @Override
  public void stopping() {
    tell("STOPPING=1\n");
  }

  private void tell(String message) {
    try {
      NotifySocket.send(socket, message);
    } catch (IOException e) {
      LOG.warn("Cannot notify systemd at {}: {}", socket, e.getMessage());
    }
  }
}
