package dev.redoubt.benchmark;

import static java.util.Objects.requireNonNull;

import dev.redoubt.benchmark.server.Deployment;
import dev.redoubt.benchmark.server.Machine;
import dev.redoubt.benchmark.server.Product;
import dev.redoubt.benchmark.server.Server;
import dev.redoubt.benchmark.workload.Stage;
import dev.redoubt.benchmark.workload.Workload;
import dev.redoubt.benchmark.workload.Workload.Trait;
import dev.redoubt.benchmark.workload.Workloads;
import dev.redoubt.cli.bench.load.Tally;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has the products take turns at each row. The shared servers last until the JVM ends. */
final class Comparison {
  /** One stall of the machine decides a turn's 99.9th percentile, so a single turn says little. */
  private static final int LEAST_OPEN_LOOP_TURNS = 5;

  private final Machine machine;
  private final List<Product> products;
  private final Effort effort;
  private final int turns;
  private final Map<Product, Contender> shared = new HashMap<>();

  Comparison(Machine machine, List<Product> products, Effort effort, int turns) {
    this.machine = machine;
    this.products = products;
    this.effort = effort;
    this.turns = turns;
  }

  Report run(List<Workload> rows) throws IOException {
    Report report = new Report(products.stream().map(Product::name).toList());
    boolean needsTls = rows.stream().anyMatch(row -> row.stage() == Stage.TLS);
    for (Product product : products) {
      Deployment deployment = machine.deploy(product);
      Server server = needsTls ? deployment.serverWithTls() : deployment.server();
      Contender contender = new Contender(server, effort);
      contender.takeTurn(Workloads.OPENING, 0);
      shared.put(product, contender);
    }
    for (Workload row : rows) {
      try {
        report.add(new Result(row, row.has(Trait.LATENCY) ? atHalfPeak(row) : medians(row, 0)));
      } catch (IOException e) {
        report.addFailure(row.name(), e);
      }
    }
    return report;
  }

  private List<Measurement> atHalfPeak(Workload row) throws IOException {
    Tally peak = new Result(row, medians(row, 0)).fasterPeer().tally();
    return medians(row, peak.templates() / peak.seconds() / 2);
  }

  /** For each product, its turn with the median rate, or in an open loop the median latency. */
  private List<Measurement> medians(Workload row, double rate) throws IOException {
    List<List<Measurement>> all = new ArrayList<>();
    products.forEach(_ -> all.add(new ArrayList<>()));
    int count = rate > 0 ? Math.max(turns, LEAST_OPEN_LOOP_TURNS) : turns;
    for (int turn = 0; turn < count; turn++) {
      for (int i = 0; i < products.size(); i++) {
        try {
          all.get(i).add(turn(products.get(i), row, rate));
        } catch (IOException | UncheckedIOException e) {
          throw new IOException(products.get(i).name() + ": " + e.getMessage(), e);
        }
      }
    }
    Comparator<Measurement> order =
        Comparator.comparingDouble(rate > 0 ? Measurement::tailMillis : Measurement::perSecond);
    return all.stream().map(each -> each.stream().sorted(order).toList().get(count / 2)).toList();
  }

  private Measurement turn(Product product, Workload row, double rate) throws IOException {
    if (row.stage().isShared()) {
      return requireNonNull(shared.get(product)).takeTurn(row, rate);
    }
    try (Deployment deployment = machine.deploy(product)) {
      Server server = row.stage() == Stage.REPLICATED ? deployment.group() : deployment.server();
      Contender contender = new Contender(server, effort);
      if (row.stage().isPromoted()) {
        Server primary = deployment.primaryFor(server);
        new Contender(primary, effort).contents().provide(row.data());
        if (row.stage() == Stage.PROMOTED) {
          server.awaitWarmUp();
        }
        deployment.promote(server, primary);
        contender.contents().assume(row.data());
      }
      return contender.measure(row, rate);
    }
  }
}
