package dev.redoubt.server.replication;

import static dev.redoubt.server.Patience.eventually;
import static dev.redoubt.server.replication.Nodes.awaitInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.replication.link.LinkThread;
import dev.redoubt.replication.link.PrimaryLink;
import dev.redoubt.server.BareEngine;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.disk.Drive;
import dev.redoubt.server.disk.Durability;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.Snapshots;
import java.time.Duration;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A replica that may be promoted must not stay different from its primary. */
class FailedWriteTest {
  @AutoClose private final TestNode primary = new TestNode();

  @AutoClose
  private final BareEngine replica =
      new BareEngine("--databases", "1", "--dir", Files.newTemporaryFolder().getPath());

  @AutoClose private final LinkThread thread = new LinkThread();
  private final Engine engine = replica.engine();

  @Test
  void aMemberRepairsItselfByAFullSync() {
    replica.allowBackgroundWork();
    Upstream upstream = engine.call(this::followAsMember);
    BareEngine.Caller reader = replica.connect();
    primary.ask("SET k right");
    eventually(() -> assertThat(reader.ask("GET k")).endsWith("right"));

    for (String request : "MULTI,SELECT 1,SET k wrong,DEL k,EXEC".split(",", -1)) {
      primary.ask(request);
    }

    awaitInfo(primary, "sync_full", "2");
    eventually(() -> assertThat(reader.ask("GET k")).endsWith("right"));
    engine.run(upstream::close);
  }

  private Upstream followAsMember() {
    var settings =
        new NodeLinkSettings(engine.settings(), new Durability(), engine.gate().outbound());
    var snapshots = new Snapshots(engine);
    var recorder = new Recorder(engine, snapshots, new Drive());
    return new Upstream(
        engine,
        recorder,
        new Feeds(engine, snapshots, recorder.log(), thread, settings, recorder.replay(), () -> {}),
        Duration.ZERO,
        Duration.ZERO,
        true,
        held ->
            new PrimaryLink(
                thread,
                settings,
                primary.endpoint(),
                null,
                held,
                false,
                engine.housekeeping()::wake));
  }
}
