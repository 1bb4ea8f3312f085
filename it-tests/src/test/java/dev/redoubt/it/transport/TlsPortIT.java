package dev.redoubt.it.transport;

import static dev.redoubt.it.support.Patience.TIMEOUT;
import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Server.HOST;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.it.sentinel.InProcess;
import dev.redoubt.it.support.Certified;
import dev.redoubt.it.support.Intruders;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.tls.ClientTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.MiscPEMGenerator;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.SslVerifyMode;

class TlsPortIT {
  private final Path folder;
  private final Certified authority;
  private final Certified alice;
  private final Certified own;
  @AutoClose private final InProcess members;
  private final SecuredNode node;

  TlsPortIT(@TempDir Path folder) throws IOException {
    this.folder = folder;
    authority = Certified.authority(folder, "authority");
    alice = authority.issue("alice");
    own = authority.issue("first");
    members = new InProcess(folder);
    node = SecuredNode.start(members, own);
  }

  @Test
  void jedisPipelinesAndMovesALargeValue() {
    assertThat(node.ask("CONFIG SET tls-auth-clients no")).isEqualTo("OK");
    var tls = SslOptions.builder().sslVerifyMode(SslVerifyMode.INSECURE).build();
    var config = DefaultJedisClientConfig.builder().sslOptions(tls).timeoutMillis(0).build();
    String large = "0123456789".repeat(300_000);

    try (var jedis = new Jedis(new HostAndPort(HOST, node.tlsPort()), config)) {
      try (var pipeline = jedis.pipelined()) {
        for (int i = 0; i < 5000; i++) {
          pipeline.incr("count");
        }
        pipeline.set("large", large);
      }

      assertThat(jedis.mget("count", "large")).containsExactly("5000", large);
    }
  }

  @Test
  void aCertificateThatIsAskedForMustBeGood() throws IOException {
    List<ClientTls> clients =
        List.of(
            alice.client(),
            Intruders.withoutCertificate(authority),
            Intruders.ofAnotherAuthority(authority),
            Intruders.expired(authority));

    Map.of(
            "yes", List.of("default", "refused", "refused", "refused"),
            "optional", List.of("default", "default", "refused", "refused"),
            "no", List.of("default", "default", "default", "default"))
        .forEach(
            (mode, outcomes) -> {
              node.ask("CONFIG SET tls-auth-clients " + mode);
              assertThat(clients.stream().map(node::welcomes)).as(mode).isEqualTo(outcomes);
            });
  }

  @Test
  void plaintextRunsNothing() {
    assertThatThrownBy(() -> InProcess.call(node.tlsPort(), "SET key value"))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(node.ask("DBSIZE")).isEqualTo("0");
  }

  @Test
  void aClientTrustsOnlyItsAuthoritiesUnlessItIsInsecure() throws IOException {
    ClientTls.Builder tls = ClientTls.builder().certificate(alice.certificate()).key(alice.key());

    assertThatThrownBy(() -> node.connect(tls.build())).isInstanceOf(SSLHandshakeException.class);
    tls.caFile(Certified.authority(folder, "other").root());
    assertThatThrownBy(() -> node.connect(tls.build()))
        .hasMessageContaining("CN=first is from CN=authority, which is not trusted");
    assertThat(node.welcomes(tls.insecure(true).build())).isEqualTo("default");
  }

  @Test
  void aCertificateCanNameAUser() throws IOException {
    node.ask("ACL SETUSER alice on +@all");
    node.ask("ACL SETUSER urn:alice on +@all");
    assertThat(node.welcomes(alice.client())).isEqualTo("default");

    node.ask("CONFIG SET tls-auth-clients-user URI");
    assertThat(node.welcomes(alice.client())).isEqualTo("urn:alice");
    node.ask("CONFIG SET tls-auth-clients-user cn");
    ClientTls resuming = alice.client();
    assertThat(List.of(node.welcomes(resuming), node.welcomes(resuming))).containsOnly("alice");

    node.ask("ACL SETUSER alice off");
    assertThat(node.welcomes(resuming)).isEqualTo("default");
    assertThat(node.ask("INFO stats")).contains("acl_access_denied_tls_cert:1");
  }

  @Test
  void configSetChangesEveryPortAndKeepsConnections() throws IOException {
    try (RespClient earlier = node.connect(alice.client())) {
      assertThat(use(authority.issue("second"))).isEqualTo("OK");

      assertThat(presented()).containsOnly("CN=second");
      assertThat(earlier.call("PING").text()).isEqualTo("PONG");
    }
  }

  @Test
  void anAuthorityThatIsDroppedEndsResumingToo() throws IOException {
    ClientTls resuming = alice.client();
    assertThat(node.welcomes(resuming)).isEqualTo("default");

    node.ask("CONFIG SET tls-ca-cert-file " + Certified.authority(folder, "other").root());

    assertThat(node.welcomes(resuming)).isEqualTo("refused");
  }

  @Test
  void changedFilesAreTakenOnceTheyFitTogether() throws IOException {
    Certified next = authority.issue("second");
    node.ask("CONFIG SET tls-auto-reload-interval 1");

    Files.copy(next.certificate(), own.certificate(), REPLACE_EXISTING);
    assertThat(presented()).containsOnly("CN=first");
    Files.copy(next.key(), own.key(), REPLACE_EXISTING);

    eventually("it has reloaded")
        .untilAsserted(() -> assertThat(presented()).containsOnly("CN=second"));
  }

  @Test
  void aBadChangeSaysWhyAndChangesNothing() throws IOException {
    Certified expired = authority.issueExpired("expired");
    Path damaged = folder.resolve("damaged");
    Files.writeString(damaged, Files.readString(own.certificate()).replace("MII", "!"));

    Map.of(
            "tls-cert-file " + alice.certificate(),
            "is not that of the certificate",
            "tls-cert-file " + folder.resolve("missing"),
            "there is no file",
            "tls-cert-file " + own.key(),
            "holds no certificate",
            "tls-cert-file " + damaged,
            "not a valid PEM file",
            "tls-key-file " + own.certificate(),
            "holds no private key",
            "tls-cert-file " + expired.certificate() + " tls-key-file " + expired.key(),
            "valid only from",
            "tls-client-cert-file " + alice.certificate(),
            "must be set together",
            "tls-protocols TLSv1.1",
            "name TLSv1.2, TLSv1.3 or both",
            "tls-ciphers NOTHING",
            "names no cipher",
            "tls-ciphersuites NOTHING",
            "name some of")
        .forEach(
            (change, reason) ->
                assertThat(node.ask("CONFIG SET maxmemory 1gb " + change))
                    .startsWith("ERR CONFIG SET failed")
                    .contains(reason));

    assertThat(node.port("maxmemory")).isZero();
    assertThat(presented()).containsOnly("CN=first");
  }

  @Test
  void aMistakeStopsTheStart() {
    assertThatThrownBy(() -> members.node("--tls-port", "any"))
        .isInstanceOf(StartupException.class)
        .hasMessage("tls-port needs tls-cert-file and tls-key-file");
    assertThatThrownBy(() -> SecuredNode.start(members, own, "--tls-ca-cert-file", ""))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith("tls-ca-cert-file or tls-ca-cert-dir must be set");
  }

  @Test
  void keysComeInEveryFormat() throws Exception {
    var provider = new BouncyCastleProvider();
    char[] password = "hush".toCharArray();
    var oldLock = new JcePEMEncryptorBuilder("AES-256-CBC").setProvider(provider).build(password);
    var newLock =
        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
            .setProvider(provider)
            .setPassword(password)
            .build();

    for (String algorithm : List.of("RSA", "EC")) {
      Certified next = authority.issue(algorithm, algorithm);
      PrivateKeyInfo key = withItsCurve(next.keys().getPrivate());
      node.ask("CONFIG SET tls-key-file-pass hush");
      for (var format :
          List.of(
              new MiscPEMGenerator(key),
              new PKCS8Generator(key, null),
              new MiscPEMGenerator(key, oldLock),
              new PKCS8Generator(key, newLock))) {
        Certified.writePem(next.key(), format);
        assertThat(use(next)).as(Files.readString(next.key())).isEqualTo("OK");
        assertThat(presented()).containsOnly("CN=" + algorithm);
      }
      assertThat(node.ask("CONFIG SET tls-key-file-pass wrong")).contains("has another password");
    }
  }

  @Test
  void aGroupMayUseKeysThatBoringSslLacks() throws IOException {
    Certified edwards = authority.issue("edwards", "Ed25519");

    assertThat(use(edwards)).isEqualTo("OK");

    assertThat(node.welcomes(edwards.client())).isEqualTo("default");
  }

  @Test
  void aHandshakeCountsAsAClientAndNoneBeginsPastTheLimit() throws IOException {
    var tlsPort = new Endpoint(HOST, node.tlsPort());
    try (RespClient admin = RespClient.connect(new Endpoint(HOST, node.node().port()), TIMEOUT);
        var silent = new Socket()) {
      eventually("earlier clients have gone")
          .until(() -> admin.call("INFO").text().contains("connected_clients:1"));
      silent.connect(new InetSocketAddress(InetAddress.ofLiteral(HOST), tlsPort.port()));
      admin.call("CONFIG", "SET", "maxclients", "2");
      eventually("it counts")
          .until(() -> admin.call("INFO").text().contains("connected_clients:2"));

      assertThatIOException()
          .isThrownBy(() -> RespClient.connect(tlsPort, TIMEOUT, alice.client()));
    }
  }

  @Test
  void oneUntidyFileMayHoldAChainAndItsKey() throws IOException {
    Certified leaf = authority.issueAuthority("middle").issue("leaf");
    String both = Files.readString(leaf.key()) + "A note\n" + Files.readString(leaf.certificate());
    Path file = Files.writeString(folder.resolve("all"), "\ufeff" + both.replace("\n", " \r\n\t"));

    node.ask("CONFIG SET tls-cert-file " + file + " tls-key-file " + file);

    assertThat(presented()).containsOnly("CN=leaf");
    assertThat(node.welcomes(leaf.client())).isEqualTo("default");
  }

  @Test
  void authoritiesMayBeInAFolder() throws IOException {
    Path more = Files.createDirectory(folder.resolve("more"));
    ClientTls bob = Certified.authority(more, "other").issue("bob").clientTrusting(authority);
    assertThat(node.welcomes(bob)).isEqualTo("refused");

    node.ask("CONFIG SET tls-ca-cert-dir " + more);

    assertThat(List.of(node.welcomes(bob), node.welcomes(alice.client()))).containsOnly("default");
  }

  @Test
  void protocolsAndCiphersAreAsSet() throws IOException {
    assertThat(session().getProtocol()).isEqualTo("TLSv1.3");
    node.ask("CONFIG SET tls-ciphersuites TLS_CHACHA20_POLY1305_SHA256");
    assertThat(session().getCipherSuite()).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");

    node.ask("CONFIG SET tls-protocols tlsv1.2 tls-ciphers AES128:AES256:!kRSA:!SHA1");
    assertThat(session().getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384");
    node.ask("CONFIG SET tls-prefer-server-ciphers yes");
    assertThat(session().getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
    assertThat(node.welcomes(Intruders.expired(authority))).isEqualTo("refused");
  }

  /** The JDK leaves the curve out of the part that the older format consists of. */
  private static PrivateKeyInfo withItsCurve(PrivateKey key) throws IOException {
    PrivateKeyInfo info = PrivateKeyInfo.getInstance(key.getEncoded());
    AlgorithmIdentifier kind = info.getPrivateKeyAlgorithm();
    return key instanceof java.security.interfaces.ECPrivateKey ec
        ? new PrivateKeyInfo(kind, new ECPrivateKey(256, ec.getS(), kind.getParameters()))
        : info;
  }

  private String use(Certified next) {
    return node.ask(
        "CONFIG SET tls-cert-file " + next.certificate() + " tls-key-file " + next.key());
  }

  private SSLSession session() throws IOException {
    return node.handshake("tls-port", alice.client());
  }

  private List<String> presented() throws IOException {
    return List.of(
        session().getPeerPrincipal().getName(),
        node.handshake("tls-control-port", alice.client()).getPeerPrincipal().getName());
  }
}
