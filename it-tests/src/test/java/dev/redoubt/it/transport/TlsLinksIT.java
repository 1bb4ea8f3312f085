package dev.redoubt.it.transport;

import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Server.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.it.support.Certified;
import dev.redoubt.it.support.Group;
import dev.redoubt.it.support.Patience;
import dev.redoubt.sentinel.Sentinel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The connections that nodes and sentinels open themselves. */
class TlsLinksIT {
  private final Path folder;
  private final Certified authority;
  private final Certified own;
  @AutoClose private final InProcess members;

  TlsLinksIT(@TempDir Path folder) {
    this.folder = folder;
    authority = Certified.authority(folder, "authority");
    own = authority.issue("node");
    members = new InProcess(folder);
  }

  /** The session moves from a client loop to the link thread, by another way for each transport. */
  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void aReplicaSyncsFollowsAndResumes(String ioUring) throws IOException {
    SecuredNode primary = SecuredNode.start(members, own, "--io-uring", ioUring);
    primary.ask("SETRANGE before 3000000 end");
    SecuredNode replica = replicaOf(primary, own);
    eventually("it is online").until(() -> primary.ask("INFO").contains("state=online"));

    primary.ask("SET after " + "x".repeat(20_000_000));
    eventually("it has the stream").until(() -> replica.ask("STRLEN after").equals("20000000"));
    primary.ask("CLIENT KILL TYPE replica");
    primary.ask("SET last 1");

    eventually("it has resumed").until(() -> replica.ask("DBSIZE").equals("3"));
    assertThat(replica.ask("GETRANGE before -3 -1")).isEqualTo("end");
    assertThat(primary.ask("INFO")).contains("sync_full:1", ",port=" + replica.tlsPort() + ",");
  }

  @Test
  void aReplicaFollowsNoPrimaryThatItDoesNotTrust() throws IOException {
    Certified stranger = Certified.authority(folder, "other").issue("stranger");
    SecuredNode primary = SecuredNode.start(members, stranger, "--tls-auth-clients", "no");
    SecuredNode replica = replicaOf(primary, own);

    int before = connections(primary);
    int[] asked = {0};
    eventually("it has tried twice").until(() -> connections(primary) - ++asked[0] >= before + 2);
    assertThat(primary.ask("INFO")).contains("sync_full:0");

    replica.ask("CONFIG SET tls-ca-cert-file " + stranger.root());
    eventually("it follows").until(() -> replica.ask("INFO").contains("master_link_status:up"));
  }

  @Test
  void migrateKeepsItsConnection() throws IOException {
    SecuredNode target = SecuredNode.start(members, own);
    SecuredNode source = SecuredNode.start(members, own, "--tls-cluster", "yes");
    String migrate = "MIGRATE " + HOST + " " + target.tlsPort() + " %s 0 60000";
    source.ask("MSET a 1 b 2 c " + "x".repeat(1_000_000));

    assertThat(source.ask(migrate.formatted("a"))).isEqualTo("OK");
    assertThat(source.ask(migrate.formatted("b"))).isEqualTo("OK");
    assertThat(target.ask("CLIENT KILL LADDR " + HOST + ":" + target.tlsPort())).isEqualTo("1");

    eventually("it dials again").until(() -> source.ask(migrate.formatted("c")).equals("OK"));
    assertThat(target.ask("DBSIZE")).isEqualTo("3");
  }

  @Test
  void migrateGivesUpItsPlainConnectionOnceTlsIsAskedFor() throws IOException {
    SecuredNode source = SecuredNode.start(members, own);
    int plainPort = members.node().port();
    String migrate = "MIGRATE " + HOST + " " + plainPort + " %s 0 %d";
    source.ask("MSET a 1 b 2");
    assertThat(source.ask(migrate.formatted("a", 60_000))).isEqualTo("OK");

    source.ask("CONFIG SET tls-cluster yes");

    assertThat(source.ask(migrate.formatted("b", 200))).startsWith("IOERR");
    assertThat(InProcess.call(plainPort, "KEYS *").texts()).containsExactly("a");
  }

  @Test
  void certificatesCanStandInForAGroupsPasswords() throws IOException {
    Certified replicas = authority.issue("replica");
    Certified sentinels = authority.issue("sentinel");
    SecuredNode primary =
        SecuredNode.start(
            members,
            own,
            "--tls-auth-clients-user CN",
            "--user replica on +psync +replconf +ping",
            "--user sentinel on +info +slaveof");
    int tlsPort = primary.tlsPort();
    primary.ask("ACL SETUSER default >unknown");

    var replica =
        SecuredNode.start(
            members,
            own,
            "--tls-replication yes",
            "--tls-client-cert-file",
            replicas.certificate().toString(),
            "--tls-client-key-file",
            replicas.key().toString(),
            "--replicaof " + HOST + " " + tlsPort);
    Sentinel sentinel =
        members.sentinel(
            List.of(
                "sentinel monitor g %s %d 1".formatted(HOST, tlsPort),
                "sentinel down-after-milliseconds g " + Patience.NEVER_MILLIS,
                "tls-replication yes",
                "tls-cert-file " + sentinels.certificate(),
                "tls-key-file " + sentinels.key(),
                "tls-ca-cert-file " + sentinels.root()));

    eventually("the replica is in sync")
        .untilAsserted(
            () ->
                assertThat(
                        Group.fields(
                            InProcess.call(sentinel.port(), "SENTINEL REPLICAS g")
                                .elements()
                                .getFirst()))
                    .containsEntry("in-sync", "yes")
                    .containsEntry("port", "" + replica.tlsPort()));
  }

  private SecuredNode replicaOf(SecuredNode primary, Certified certified) throws IOException {
    return SecuredNode.start(
        members,
        certified,
        "--tls-replication yes",
        "--replicaof " + HOST + " " + primary.tlsPort());
  }

  /** Asking is one more. */
  private static int connections(SecuredNode node) {
    return Integer.parseInt(
        node.ask("INFO stats").replaceAll("(?s).*total_connections_received:(\\d+).*", "$1"));
  }
}
