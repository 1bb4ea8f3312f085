package dev.redoubt.benchmark;

import com.google.common.collect.Comparators;
import dev.redoubt.benchmark.server.CpuTime;
import dev.redoubt.benchmark.server.Server;
import dev.redoubt.benchmark.workload.DataSet;
import dev.redoubt.benchmark.workload.Notation;
import dev.redoubt.benchmark.workload.Stage;
import dev.redoubt.benchmark.workload.Workload;
import dev.redoubt.benchmark.workload.Workload.Trait;
import dev.redoubt.cli.bench.load.Load;
import dev.redoubt.cli.bench.load.Plan;
import dev.redoubt.cli.bench.load.Tally;
import dev.redoubt.cli.bench.load.Target;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Measures one server. It does not know which product that is. */
public final class Contender {
  private static final Duration WINDOW = Duration.ofMillis(100);
  private static final double STEADY_DIFFERENCE = 0.05;
  private static final double STEADY_THREAD_SHARE = 0.95;
  private static final long NEW_KEYS = 1_000_000;

  private final Server server;
  private final Effort effort;
  private final Contents contents;
  private final Notation notation;

  public Contender(Server server, Effort effort) {
    this.server = server;
    this.effort = effort;
    notation = new Notation(effort.cap(), script -> Contents.loadScript(server, script));
    contents = new Contents(server, notation);
  }

  Contents contents() {
    return contents;
  }

  /**
   * Gives the server the row's data, and measures the row.
   *
   * @param rate of an open loop, in templates a second; 0 for a closed one
   * @throws IOException also if a reply is an error, or shows that the row is not what it claims
   */
  public Measurement measure(Workload row, double rate) throws IOException {
    DataSet data = row.data();
    boolean keepsData = false;
    try {
      contents.provide(data);
      Measurement measurement = drive(row, rate);
      // A log, or keys that are expiring, would cost time in the next server's turn.
      keepsData = data.settings().isEmpty() && !data.steps().isEmpty();
      return measurement;
    } finally {
      if (!keepsData) {
        contents.clear();
      }
    }
  }

  /**
   * As {@link #measure}. Between its turns the server is suspended, and leaves the core to others.
   */
  Measurement takeTurn(Workload row, double rate) throws IOException {
    server.resume();
    try {
      return measure(row, rate);
    } finally {
      server.awaitQuiet();
      server.suspend();
    }
  }

  private Measurement drive(Workload row, double rate) throws IOException {
    try (Load load = new Load(row.stage() == Stage.TLS ? tlsTarget() : contents.target())) {
      Traffic traffic = new Traffic(row, notation, load);
      if (!row.stage().isCold()) {
        warmUp(row, rate, traffic);
      }
      if (row.has(Trait.GROWS)) {
        contents.clear();
        server.awaitQuiet();
      }
      CpuTime generatorBefore = generatorTime();
      CpuTime serverBefore = server.cpuTime();
      Tally tally = traffic.run(plan(row, rate));
      CpuTime serverSpent = server.cpuTime().since(serverBefore);
      if (row.has(Trait.MESSAGES) && tally.messages() == 0 && !traffic.haveExtrasHeard()) {
        throw new IOException("no message arrived");
      }
      return new Measurement(tally, serverSpent, generatorTime().since(generatorBefore));
    }
  }

  private Plan plan(Workload row, double rate) {
    if (row.has(Trait.GROWS)) {
      return Plan.times(Math.min(NEW_KEYS, effort.cap()));
    }
    boolean isLong = rate > 0 || row.stage().isCold();
    return Plan.lasting(isLong ? effort.longMeasure() : effort.measure()).at(rate);
  }

  /**
   * Runs until two windows in a row have the same rate, and in neither was a second thread at work
   * in the server or the generator. The rate alone can be level while a compiler has half of the
   * core.
   */
  private void warmUp(Workload row, double rate, Traffic traffic) throws IOException {
    Duration limit = row.stage() == Stage.REPLICATED ? effort.groupWarmUp() : effort.warmUp();
    Plan window = Plan.lasting(Comparators.min(WINDOW, effort.measure())).at(rate);
    long start = System.nanoTime();
    double earlierRate = 0;
    do {
      CpuTime generatorBefore = generatorTime();
      CpuTime serverBefore = server.cpuTime();
      Tally tally = traffic.run(window);
      boolean isAlone =
          isOneThread(server.cpuTime().since(serverBefore))
              && isOneThread(generatorTime().since(generatorBefore));
      if (isAlone && Math.abs(earlierRate / tally.perSecond() - 1) < STEADY_DIFFERENCE) {
        return;
      }
      earlierRate = isAlone ? tally.perSecond() : 0;
    } while (System.nanoTime() - start < limit.toNanos());
  }

  private static boolean isOneThread(CpuTime spent) {
    return spent.busiestThreadShare() > STEADY_THREAD_SHARE;
  }

  private static CpuTime generatorTime() throws IOException {
    return CpuTime.of(ProcessHandle.current().pid());
  }

  private Target tlsTarget() throws IOException {
    String host = server.endpoint().host();
    int port = Integer.parseInt(contents.setting("tls-port"));
    // The JDK's TLS would cost the generator more than any of the servers.
    SslContext boringSsl =
        SslContextBuilder.forClient()
            .sslProvider(SslProvider.OPENSSL)
            .trustManager(InsecureTrustManagerFactory.INSTANCE)
            .endpointIdentificationAlgorithm(null)
            .build();
    return new Target(
        new InetSocketAddress(host, port), () -> boringSsl.newEngine(ByteBufAllocator.DEFAULT));
  }
}
