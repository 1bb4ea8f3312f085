package dev.redoubt.it.ops;

import static dev.redoubt.it.ops.Fleet.address;
import static dev.redoubt.it.ops.Fleet.call;
import static dev.redoubt.it.ops.Fleet.column;
import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.protocol.resp.Fields;
import dev.redoubt.sentinel.Sentinel;
import dev.redoubt.server.Node;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Groups that are small, broken or oddly set up. */
final class TroubleIT {
  @TempDir Path folder;

  @Test
  void aLossIsStatedAndAcceptedBeforeItHappens() throws IOException {
    try (var fleet = new Fleet(folder, 1, 1)) {
      Node primary = fleet.nodes.getFirst();
      Node replica = fleet.nodes.getLast();
      assertThat(fleet.run("remove replica " + replica.port()).expect(Exit.FAILED).err())
          .contains("the last replica that could take over");
      call(replica.port(), "CONFIG SET replica-priority 0");
      eventually("the replica leaves the in-sync set")
          .until(() -> column(fleet.status(), "replicas", "in_sync").equals(List.of("false")));
      assertThat(fleet.run("failover --accept-data-loss").expect(Exit.FAILED).err())
          .contains("no replica that may be promoted is in sync");
      call(primary.port(), "SET k v");
      primary.close();
      // The tool gives up if the loss changes under it, as when the last write is yet to be
      // reported.
      eventually("the replica has all that it will get")
          .until(() -> info(replica).is("master_link_status", "down"));
      eventually("the group waits")
          .untilAsserted(
              () ->
                  assertThat(fleet.run("status").out())
                      .contains(
                          "The group waits",
                          "offset " + info(replica).number("master_repl_offset")));

      assertThat(fleet.run("failover").expect(Exit.FAILED).err())
          .contains("was in sync and does not answer", "--accept-data-loss");
      assertThat(fleet.run("failover --accept-data-loss").expect(Exit.FAILED).err())
          .contains(address(replica.port()) + " would lead", "would be lost", "--yes");
      assertThat(fleet.run("failover --accept-data-loss --dry-run --yes").ok().out())
          .contains("would be lost");
      assertThat(fleet.primary()).isSameAs(primary);

      assertThat(fleet.run("failover --accept-data-loss --yes").ok().out())
          .contains(address(replica.port()) + " is the primary.", "as the sentinel saw it");
      assertThat(fleet.run("events --failovers").ok().out()).contains("(primary down)");
      fleet.run("remove replica " + primary.port()).ok();
      assertThat(fleet.status().getAsJsonArray("replicas")).isEmpty();
      assertThat(fleet.run("remove sentinel " + HOST).expect(Exit.FAILED).err())
          .contains("the last sentinel");
    }
  }

  @Test
  void anAnnouncedAddressThatLeadsElsewhereIsReportedAndLeftAlone() throws IOException {
    try (var fleet = new Fleet(folder, 1, 1)) {
      Node stranger = fleet.node("--replicaof", HOST, "" + fleet.node().port());
      String at = address(stranger.port());
      call(fleet.nodes.getLast().port(), "CONFIG SET replica-announce-port " + stranger.port());
      eventually("clients are given the wrong address")
          .until(() -> column(fleet.status(), "replicas", "address").contains(at));
      String cause = at + " leads to a different server";

      assertThat(fleet.run("status").ok().out()).contains(cause, "A failover would succeed");
      assertThat(fleet.run("doctor").expect(Exit.FAILED).out()).contains(cause);
      assertThat(fleet.run("remove replica --yes " + at).expect(Exit.UNREACHABLE).err())
          .contains(cause);
      assertThat(call(stranger.port(), "ROLE").texts()).startsWith("slave");
      Run backup = fleet.run("backup --no-verify " + folder.resolve("b.rdb")).ok();
      assertThat(backup.err()).contains(cause);
      assertThat(backup.out()).contains("from " + address(fleet.primary().port()));
      assertThat(fleet.run("failover").ok().out())
          .contains(at + " is the primary.", "as the sentinel saw it");
    }
  }

  @Test
  void theToolsGoOnAsSentinelsAreLostOneByOne() throws IOException {
    try (var fleet = new Fleet(folder, 1, 3)) {
      Sentinel first = fleet.sentinels.getFirst();
      var pipe = new Pipe();
      String command = Fleet.signed(first.port(), "status --watch");
      var watch =
          CompletableFuture.supplyAsync(() -> Run.of(command, pipe), Thread.ofVirtual()::start);
      eventually("a first frame").until(() -> pipe.toString().contains("3 of 3 in touch"));

      fleet.sentinels.removeFirst().close();

      eventually("a frame without it").until(() -> pipe.toString().contains("2 of 3 in touch"));
      pipe.close();
      eventually("the others miss it").until(() -> fleet.run("status").out().contains("2 of 3"));
      assertThat(fleet.runWithQuorum("remove sentinel " + fleet.sentinels.getLast().port()).err())
          .contains("is needed for the quorum of 2", "--yes");
      assertThat(fleet.runWithQuorum("remove sentinel " + first.port()).ok().out())
          .contains("orders has 2 sentinels, with a quorum of 2.");
      watch.join().ok();

      fleet.sentinels.forEach(Sentinel::close);
      assertThat(Fleet.run(fleet.nodes.getLast().port(), "status").expect(Exit.UNREACHABLE).out())
          .contains("no sentinel of orders can be asked")
          .containsPattern(address(fleet.nodes.getFirst().port()) + " +primary");
    }
  }

  @Test
  void nodesWithoutSentinelsCanStillBeLinkedSeenAndSaved() throws IOException {
    try (var members = new InProcess(folder)) {
      Node primary = members.node();
      String replica = address(members.node().port());
      String at = " -p " + primary.port();
      InProcess.call(primary.port(), "SET k v");

      Run.of("add replica " + replica + at).ok();

      assertThat(Run.of("add replica " + replica + at).ok().out()).contains("already");
      eventually("the primary knows")
          .untilAsserted(
              () ->
                  assertThat(Run.of("status" + at).expect(Exit.FAILED).out())
                      .containsPattern("└─ " + replica + " +replica +linked")
                      .contains("There would be no failover: no sentinel watches"));
      assertThat(Run.of("doctor" + at).expect(Exit.FAILED).out()).contains("No password: ");
      assertThat(Run.of("failover" + at).expect(Exit.NOT_FOUND).err()).contains("no sentinel");
      assertThat(Run.of("backup " + folder + at).ok().out()).contains(replica, "holds 1 key");
      Run.of("remove replica --yes " + replica + at).ok();
      eventually("it has none")
          .until(() -> Run.of("status --json" + at).json().getAsJsonArray("replicas").isEmpty());
    }
  }

  @Test
  void aGroupsNameStaysText() throws IOException {
    // A sentinel refuses control characters, but not one that reverses the text after it.
    String reverse = Character.toString(0x202e);
    String name = "a" + reverse + "\"@|red|@%s*";
    try (var members = new InProcess(folder)) {
      Node node = members.node();
      int sentinel = members.sentinel(InProcess.monitor("other", members.node(), 1)).port();
      String at = " -p " + sentinel;
      String monitor = "SENTINEL MONITOR %s %s %d 1".formatted(name, HOST, node.port());
      assertThat(InProcess.call(sentinel, monitor).text()).isEqualTo("OK");
      eventually("it is found").until(() -> Run.of("events " + name + at).out().contains("epoch"));

      assertThat(Run.of("status" + at).expect(Exit.USAGE).err())
          .contains("name one: other, a\\u202e");
      for (String tool : List.of("status", "doctor", "events", "failover", "backup " + folder)) {
        for (String format : List.of("", " --json")) {
          Run run = Run.of(tool + " " + name + at + format + (tool.startsWith("b") ? " -y" : ""));
          assertThat(run.out() + run.err()).isNotEmpty().doesNotContain(reverse, "\tat ");
        }
      }
      JsonObject status = Run.of("status --json " + name + at).json();
      assertThat(status.get("group").getAsString()).isEqualTo(name);
    }
  }

  private static Fields info(Node node) throws IOException {
    return Fields.ofInfo(call(node.port(), "INFO replication").text());
  }

  /** Fails once it is closed, as standard output does when its reader has gone. */
  private static final class Pipe extends FilterWriter {
    private volatile boolean closed;

    Pipe() {
      super(new StringWriter());
    }

    @Override
    public void flush() throws IOException {
      if (closed) {
        throw new IOException("broken pipe");
      }
    }

    @Override
    public void close() {
      closed = true;
    }

    @Override
    public String toString() {
      return out.toString();
    }
  }
}
