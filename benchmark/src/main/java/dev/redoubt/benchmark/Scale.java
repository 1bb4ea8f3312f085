package dev.redoubt.benchmark;

import dev.redoubt.benchmark.ScaleTrials.Cost;
import dev.redoubt.benchmark.server.Deployment;
import dev.redoubt.benchmark.server.Machine;
import dev.redoubt.benchmark.server.Product;
import dev.redoubt.benchmark.server.Server;
import dev.redoubt.benchmark.workload.Workloads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Option;

/** Shows whether pauses, and the cost of an item, stay level as the data grows tenfold. */
final class Scale {
  private static final String KEY = "big";
  private static final List<Map.Entry<String, String>> TYPES =
      List.of(
          Map.entry("hash", "HSET " + KEY + " f{item} {16B}"),
          Map.entry("list", "RPUSH " + KEY + " item-{item}"),
          Map.entry("set", "SADD " + KEY + " m{item}"),
          Map.entry("zset", "ZADD " + KEY + " {100000000..999999999} m{item}"));

  @Option(
      names = "--keys",
      split = ",",
      paramLabel = "N",
      description = "For --scale: how far the table grows (default: 5000000,50000000).")
  List<Long> keys = List.of(5_000_000L, 50_000_000L);

  @Option(
      names = "--members",
      split = ",",
      paramLabel = "N",
      description = "For --scale: the sizes of one key (default: 1000000,10000000).")
  List<Long> members = List.of(1_000_000L, 10_000_000L);

  @Option(
      names = "--expiring",
      split = ",",
      paramLabel = "N",
      description = "For --scale: how many keys expire together (default: 100000,1000000).")
  List<Long> expiring = List.of(100_000L, 1_000_000L);

  /** A job gives one cost for each of its phases. */
  record Job(String name, List<String> phases, Work work) {}

  interface Work {
    List<Cost> doOn(ScaleTrials trials) throws IOException;
  }

  /** The table grows last, so that nobody waits for it to be emptied. */
  List<Job> jobs(Predicate<String> isWanted) {
    List<Job> jobs = new ArrayList<>();
    for (long size : expiring) {
      jobs.add(new Job("keys-" + size, List.of("expire"), trials -> List.of(trials.expire(size))));
    }
    for (Map.Entry<String, String> type : TYPES) {
      for (long size : members) {
        Work work =
            trials -> List.of(trials.build(type.getValue(), size), trials.delete(KEY, size));
        jobs.add(new Job(type.getKey() + "-" + size, List.of("build", "delete"), work));
      }
    }
    for (long size : keys) {
      Work work = trials -> List.of(trials.build("SET key:{item} {32B}", size));
      jobs.add(new Job("table-" + size, List.of("grow"), work));
    }
    return jobs.stream().filter(job -> isWanted.test(job.name())).toList();
  }

  /** One product at a time, because each may take gigabytes. */
  static Table run(List<Job> jobs, Machine machine, List<Product> products, Effort effort)
      throws IOException {
    Map<String, List<Cost>> rows = new LinkedHashMap<>();
    for (Product product : products) {
      try (Deployment deployment = machine.deploy(product)) {
        Server server = deployment.server();
        new Contender(server, effort).measure(Workloads.OPENING, 0);
        ScaleTrials trials = new ScaleTrials(server);
        for (Job job : jobs) {
          System.err.println(product.name() + ": " + job.name());
          List<Cost> costs = job.work().doOn(trials);
          for (int i = 0; i < costs.size(); i++) {
            String name = job.phases().get(i) + " " + job.name();
            rows.computeIfAbsent(name, _ -> new ArrayList<>()).add(costs.get(i));
          }
        }
      }
    }
    return table(rows, products);
  }

  private static Table table(Map<String, List<Cost>> rows, List<Product> products) {
    List<String> headings = new ArrayList<>(List.of("Job"));
    for (String unit : List.of(" pause ms", " CPU ns each", " s")) {
      products.forEach(product -> headings.add(product.name() + unit));
    }
    List<ToDoubleFunction<Cost>> figures =
        List.of(Cost::longestPauseMillis, Cost::cpuNanosEach, Cost::seconds);
    Table table = new Table(headings);
    rows.forEach(
        (name, costs) -> {
          List<String> cells = new ArrayList<>(List.of(name));
          figures.forEach(
              figure ->
                  costs.stream().mapToDouble(figure).mapToObj(Table::figure).forEach(cells::add));
          table.add(cells);
        });
    return table;
  }
}
