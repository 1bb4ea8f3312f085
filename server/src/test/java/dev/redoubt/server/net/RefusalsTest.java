package dev.redoubt.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslHandler;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  private final Refusals refusals = new Refusals();

  @Test
  void thoseThatNeverShakeHandsMakeWayForEachOther() throws NoSuchAlgorithmException {
    List<EmbeddedChannel> silent = new ArrayList<>();
    for (int i = 0; i < Refusals.PLACES + 2; i++) {
      silent.add(awaitingHandshake());
      refusals.send(silent.getLast(), "DENIED");
    }

    silent.forEach(EmbeddedChannel::runPendingTasks);
    assertThat(silent)
        .filteredOn(EmbeddedChannel::isOpen)
        .isEqualTo(silent.subList(2, silent.size()));
  }

  @Test
  void thoseThatHaveBeenToldTakeNoPlace() throws NoSuchAlgorithmException {
    EmbeddedChannel slow = awaitingHandshake();
    refusals.send(slow, "DENIED");
    for (int i = 0; i < Refusals.PLACES; i++) {
      refusals.send(new EmbeddedChannel(), "DENIED");
    }

    slow.runPendingTasks();
    assertThat(slow.isOpen()).isTrue();
  }

  private static EmbeddedChannel awaitingHandshake() throws NoSuchAlgorithmException {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(false);
    var tls = new SslHandler(engine);
    tls.setHandshakeTimeoutMillis(0);
    return new EmbeddedChannel(tls);
  }
}
