package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.replication.link.LinkThread;
import dev.redoubt.replication.link.ReplicaFeed;
import dev.redoubt.replication.link.ReplicaProfile;
import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.History;
import dev.redoubt.replication.log.Position;
import dev.redoubt.server.BareEngine;
import dev.redoubt.server.disk.Durability;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A snapshot that waited on a failing disk. */
class LostSnapshotTest implements SnapshotSource, ReplicaFeed.Listener {
  @AutoClose private final BareEngine primary = new BareEngine("--repl-timeout", "3600");
  @AutoClose private final LinkThread thread = new LinkThread();
  private volatile boolean sourceClosed;
  private volatile boolean feedClosed;

  @Test
  void itsFeedEndsAndLetsTheNextSnapshotBegin() {
    var settings =
        new NodeLinkSettings(
            primary.engine().settings(), new Durability(), primary.engine().gate().outbound());
    var address = new Endpoint("127.0.0.1", 1);
    var profile = new ReplicaProfile(address, address, true, true, true, false, null);
    var feed = new ReplicaFeed(thread, settings, profile, this, null);
    thread.loop().execute(() -> feed.attach(new EmbeddedChannel()));
    feed.sync(new Position(History.randomId(), 0), this, new Backlog().openAtEnd());

    eventually(() -> assertThat(sourceClosed && feedClosed).isTrue());
  }

  @Override
  public void onProgress(Runnable listener) {}

  @Override
  public ByteBuf poll() {
    throw new UncheckedIOException(new IOException("Input/output error"));
  }

  @Override
  public boolean isExhausted() {
    return false;
  }

  @Override
  public void close() {
    sourceClosed = true;
  }

  @Override
  public void acknowledged(ReplicaFeed feed) {}

  @Override
  public void closed(ReplicaFeed feed) {
    feedClosed = true;
  }
}
