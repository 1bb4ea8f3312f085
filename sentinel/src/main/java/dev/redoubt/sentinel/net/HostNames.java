package dev.redoubt.sentinel.net;

import com.google.common.net.InetAddresses;
import dev.redoubt.protocol.Endpoint;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The IP address that each name last had. Names are resolved again and again, on other threads. */
final class HostNames {
  private static final Logger log = LoggerFactory.getLogger(HostNames.class);

  private static final long REFRESH_NANOS = Duration.ofSeconds(1).toNanos();

  /** A name service. It may block. */
  interface Resolver {
    InetAddress resolve(String host) throws UnknownHostException;
  }

  private final Map<String, Name> names = new HashMap<>();
  private final Resolver resolver;
  private final Executor errands;

  HostNames(Resolver resolver, Executor errands) {
    this.resolver = resolver;
    this.errands = errands;
  }

  /** Never waits: a name that has not resolved yet stands for itself. */
  Endpoint numeric(Endpoint address) {
    Name name = names.computeIfAbsent(address.host(), Name::new);
    if (name.isDue()) {
      name.resolving = true;
      errands.execute(name::resolve);
    }
    return new Endpoint(name.ip, address.port());
  }

  private final class Name {
    private final String host;
    private final boolean literal;
    private volatile String ip;
    private volatile boolean resolving;
    private volatile long dueNanos = System.nanoTime();

    Name(String host) {
      this.host = host;
      literal = InetAddresses.isInetAddress(host);
      ip = host;
    }

    boolean isDue() {
      return !literal && !resolving && System.nanoTime() - dueNanos >= 0;
    }

    void resolve() {
      try {
        ip = InetAddresses.toAddrString(resolver.resolve(host));
      } catch (UnknownHostException e) {
        log.trace("{} does not resolve", host);
      }
      dueNanos = System.nanoTime() + REFRESH_NANOS;
      resolving = false;
    }
  }
}
