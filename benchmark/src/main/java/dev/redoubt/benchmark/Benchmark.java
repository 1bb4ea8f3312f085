package dev.redoubt.benchmark;

import com.google.common.base.Splitter;
import dev.redoubt.benchmark.server.Machine;
import dev.redoubt.benchmark.server.Product;
import dev.redoubt.benchmark.workload.Role;
import dev.redoubt.benchmark.workload.Workload;
import dev.redoubt.benchmark.workload.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point behind {@code benchmark/run}. */
@Command(
    name = "benchmark/run",
    description = "Measures Redoubt beside Redis and Valkey. The exit code is 1 if a row fails.",
    abbreviateSynopsis = true,
    sortOptions = false,
    usageHelpWidth = 110)
public final class Benchmark implements Callable<Integer> {
  /** Some rows name an index or a count of up to this. */
  public static final long LEAST_CAP = 1_000;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Run the rows with this in their names.")
  Pattern only = Pattern.compile("");

  @Option(names = "--list", description = "List the rows, and run nothing.")
  boolean lists;

  @Option(names = "--markdown", description = "Print the tables as Markdown.")
  boolean markdown;

  @Option(names = "--seconds", description = "How long to measure each turn (default: 0.6).")
  double seconds = 0.6;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "The longest wait for a steady rate (default: 5).")
  double warmUp = 5;

  @Option(
      names = "--turns",
      description = "Turns of each server at each row; the median counts (default: 1).")
  int turns = 1;

  @Option(
      names = "--cap",
      paramLabel = "N",
      description = "At most this many keys, members or connections, for a quick trial.")
  long cap = Long.MAX_VALUE;

  @Option(names = "--scale", description = "Measure pauses and cost at large sizes instead.")
  boolean scales;

  @Mixin Scale scale = new Scale();

  @Option(names = "--redoubt", paramLabel = "LAUNCHER", description = "Another build to measure.")
  Path launcher = Path.of("bin/redoubt");

  @Option(names = "--peers", paramLabel = "FOLDER", description = "Where the peers are installed.")
  Path peers = Path.of("");

  @Option(
      names = "--redoubt-args",
      paramLabel = "WORDS",
      description = "More arguments for its nodes, such as '--io-threads 2'.")
  String redoubtArguments = "";

  @Option(
      names = "--peer-args",
      paramLabel = "WORDS",
      description = "The same for Redis and Valkey.")
  String peerArguments = "";

  @Option(
      names = "--server-cpus",
      paramLabel = "LIST",
      description = "For the measured server, as for taskset (default: 0).")
  String serverCpus = "0";

  @Option(
      names = "--load-cpus",
      paramLabel = "LIST",
      description = "For the generator (default: 1).")
  String loadCpus = "1";

  @Option(
      names = "--other-cpus",
      paramLabel = "LIST",
      description = "For replicas and sentinels (default: from 2 up, or else 0 and 1).")
  String otherCpus = usualOtherCpus();

  @Option(
      names = "--dir",
      paramLabel = "FOLDER",
      description =
          "Where the servers write their logs; it should be on a real disk (default: /var/tmp).")
  Path folder = Path.of("/var/tmp");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark()).setOverwrittenOptionsAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() {
    if (!(seconds >= 0.001 && warmUp >= 0 && turns > 0 && cap >= LEAST_CAP)) {
      return fail(
          ExitCode.USAGE,
          "the least are --seconds 0.001, --warm-up 0, --turns 1 and --cap " + LEAST_CAP);
    }
    if (Stream.of(scale.keys, scale.members, scale.expiring)
        .flatMap(List::stream)
        .anyMatch(size -> size < 1)) {
      return fail(ExitCode.USAGE, "every size must be at least 1");
    }
    try {
      return scales ? runScale() : runRows();
    } catch (IOException e) {
      return fail(
          ExitCode.SOFTWARE,
          e.getClass() == IOException.class ? "" + e.getMessage() : e.toString());
    }
  }

  private int runRows() throws IOException {
    List<Workload> rows =
        Workloads.ALL.stream().filter(row -> only.matcher(row.name()).find()).toList();
    if (lists || rows.isEmpty()) {
      return list(rows.stream().map(Benchmark::describe).toList());
    }
    Report report = new Comparison(machine(), products(), effort(), turns).run(rows);
    report.print(markdown);
    return report.hasFailures() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private int runScale() throws IOException {
    List<Scale.Job> jobs = scale.jobs(only.asPredicate());
    if (lists || jobs.isEmpty()) {
      return list(jobs.stream().map(Scale.Job::name).toList());
    }
    Scale.run(jobs, machine(), products(), effort()).print(markdown);
    return ExitCode.OK;
  }

  private int list(List<String> lines) {
    lines.forEach(System.out::println);
    return lines.isEmpty() ? fail(ExitCode.USAGE, "no row matches " + only) : ExitCode.OK;
  }

  private static String describe(Workload row) {
    Role clients = row.clients();
    return "%-30s %5d x %-4d %s"
        .formatted(
            row.name(), clients.connections(), clients.depth(), String.join(" | ", clients.mix()));
  }

  private Machine machine() throws IOException {
    return new Machine(folder, serverCpus, loadCpus, otherCpus);
  }

  private List<Product> products() {
    return List.of(
        Product.redoubt(launcher, words(redoubtArguments)),
        new Product("Redis", peers.resolve("redis/bin/redis-server"), words(peerArguments)),
        new Product("Valkey", peers.resolve("valkey/bin/valkey-server"), words(peerArguments)));
  }

  private Effort effort() {
    return new Effort(
        Duration.ofMillis(Math.round(warmUp * 1000)),
        Duration.ofMillis(Math.round(seconds * 1000)),
        cap);
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(text);
  }

  private static String usualOtherCpus() {
    int count = Runtime.getRuntime().availableProcessors();
    return count > 2 ? "2-" + (count - 1) : "0,1";
  }

  private static int fail(int exitCode, String cause) {
    System.err.println("benchmark: " + cause);
    return exitCode;
  }
}
