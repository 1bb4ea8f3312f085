package dev.redoubt.protocol.tls;

import dev.redoubt.protocol.config.Ports;
import dev.redoubt.protocol.config.TlsSettings;
import dev.redoubt.protocol.config.TlsSettings.ClientCertificates;
import dev.redoubt.protocol.config.Values;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolConfig.Protocol;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectedListenerFailureBehavior;
import io.netty.handler.ssl.ApplicationProtocolConfig.SelectorFailureBehavior;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSslSessionContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** All that one reading of the settings and files comes to. A reload makes another. */
final class Contexts {
  private static final ApplicationProtocolConfig HTTP_2 =
      new ApplicationProtocolConfig(
          Protocol.ALPN,
          SelectorFailureBehavior.NO_ADVERTISE,
          SelectedListenerFailureBehavior.ACCEPT,
          ApplicationProtocolNames.HTTP_2);

  /** One side's contexts. gRPC's differs only in insisting on HTTP/2. */
  record Side(SslContext plain, SslContext grpc) {}

  final List<String> stamp;
  final Side dialling;
  final ClientTls blocking;

  private final @Nullable Side serving;
  private final Values values;
  private final Ciphers ciphers;
  private final Authorities authorities;
  private final boolean prefersOwnOrder;

  /** Fails with one line that tells the user what to mend. */
  Contexts(TlsFiles files) throws SSLException {
    stamp = files.stamp();
    values = files.values();
    ciphers = Ciphers.of(values);
    prefersOwnOrder = values.get(TlsSettings.PREFER_SERVER_CIPHERS);
    boolean listens = values.get(TlsSettings.TLS_PORT) != Ports.NONE;
    OwnCertificate server = files.forServing();
    if (listens && server == null) {
      throw new SSLException("tls-port needs tls-cert-file and tls-key-file");
    }
    OwnCertificate other = files.forDialling();
    OwnCertificate client = other == null ? server : other;
    authorities =
        files.authorities(
            values.get(TlsSettings.REPLICATION)
                || values.get(TlsSettings.CLUSTER)
                || values.get(TlsSettings.AUTH_CLIENTS) != ClientCertificates.NO);
    try {
      serving = server == null ? null : serving(server);
      dialling = side(SslContextBuilder.forClient().endpointIdentificationAlgorithm(null), client);
      blocking = blocking(client);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new SSLException("TLS cannot be set up: " + e.getMessage(), e);
    }
  }

  Side serving() {
    return Objects.requireNonNull(serving);
  }

  /** Netty's builder has no word for whose order of ciphers counts. */
  void tune(SSLEngine engine) {
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setCipherSuites(null);
    parameters.setProtocols(null);
    parameters.setUseCipherSuitesOrder(prefersOwnOrder);
    engine.setSSLParameters(parameters);
  }

  private Side serving(OwnCertificate own) throws SSLException {
    int size = values.get(TlsSettings.SESSION_CACHE_SIZE);
    Side side =
        side(
            SslContextBuilder.forServer(own.key(), own.chain())
                .sessionCacheSize(size == 0 ? Integer.MAX_VALUE : size)
                .sessionTimeout(values.get(TlsSettings.SESSION_CACHE_TIMEOUT))
                .clientAuth(
                    switch (values.get(TlsSettings.AUTH_CLIENTS)) {
                      case YES -> ClientAuth.REQUIRE;
                      case OPTIONAL -> ClientAuth.OPTIONAL;
                      case NO -> ClientAuth.NONE;
                    }),
            own);
    if (side.plain().sessionContext() instanceof OpenSslSessionContext sessions) {
      sessions.setSessionCacheEnabled(values.get(TlsSettings.SESSION_CACHING));
    }
    return side;
  }

  private Side side(SslContextBuilder builder, @Nullable OwnCertificate own) throws SSLException {
    if (own != null) {
      builder.keyManager(own.key(), own.chain());
    }
    boolean isUsual = ciphers.suitBoringSsl() && (own == null || own.suitsBoringSsl());
    builder
        .sslProvider(isUsual ? SslProvider.OPENSSL : SslProvider.JDK)
        // The default kind would spend tens of milliseconds on encrypting a key in memory.
        .keyStoreType("JKS")
        .trustManager(authorities)
        .protocols(ciphers.protocols())
        .ciphers(ciphers.suites(), SupportedCipherSuiteFilter.INSTANCE);
    return new Side(builder.build(), builder.applicationProtocolConfig(HTTP_2).build());
  }

  private ClientTls blocking(@Nullable OwnCertificate own)
      throws GeneralSecurityException, IOException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own == null ? null : own.keyManagers(), new TrustManager[] {authorities}, null);
    List<String> known = Arrays.asList(context.getSupportedSSLParameters().getCipherSuites());
    var parameters =
        new SSLParameters(
            ciphers.suites().stream().filter(known::contains).toArray(String[]::new),
            ciphers.protocols().toArray(String[]::new));
    return new ClientTls(context, parameters, null);
  }
}
