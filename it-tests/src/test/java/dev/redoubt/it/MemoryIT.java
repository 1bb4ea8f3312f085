package dev.redoubt.it;

import static dev.redoubt.it.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the system sees of a node's memory, and how well a node chooses what to keep. */
@EnabledOnOs(OS.LINUX)
class MemoryIT {
  private static final long MB = 1 << 20;
  private static final long LIMIT = Integer.getInteger("memory.megabytes", 64) * MB;
  private static final int REQUESTS = Integer.getInteger("memory.requests", 60_000);

  /** Then a third cache, held to Redis's number of keys, adds its figure to the report. */
  private static final boolean IS_MEASURING = Integer.getInteger("memory.requests") != null;

  /** Off unless asked for, since the log's buffers depend on the speed of the disk. */
  private static final String APPENDONLY = System.getProperty("memory.appendonly", "no");

  /** What a tenth of a small limit cannot cover: compiled code, buffers and spare pages. */
  private static final long LEAST_SLACK = 80 * MB;

  private static final int[] VALUE_BYTES = {
    200, 5000, 400, 8000, 20_000, 60_000, 1000, 300_000, 12_000
  };
  private static final List<String> NAMES =
      List.of("Redis", "Redoubt", "Redoubt at Redis's key count");
  private static final int BATCH = 200;

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  private final Random random = new Random(1);

  /** Random eviction is the hardest case, since it empties no page. */
  @Test
  void theProcessStaysNearMaxmemoryWhileValuesChangeTheirSize() throws IOException {
    String policy = "allkeys-random";
    Server node = node("--maxmemory", "" + LIMIT, "--maxmemory-policy", policy);
    long idle = status(node, "VmRSS");

    for (int size : VALUE_BYTES) {
      long start = System.nanoTime();
      pipe(node, (int) (LIMIT / size), i -> set(size + ":" + i, size + random.nextInt(size / 8)));
      System.out.printf(
          "%s, values of %d bytes: %d MB above idle, at most %d MB; %d ms%n",
          policy,
          size,
          (status(node, "VmRSS") - idle) / MB,
          (status(node, "VmHWM") - idle) / MB,
          (System.nanoTime() - start) / 1_000_000);
    }

    assertThat(status(node, "VmHWM") - idle).isLessThan(LIMIT + Math.max(LIMIT / 10, LEAST_SLACK));
    assertThat(Long.parseLong(node.info("used_memory"))).isBetween(LIMIT * 9 / 10, LIMIT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 100_000})
  void mostMemoryGoesBackWhenMostKeysAreDeleted(int size) throws IOException {
    Server node = node();
    long idle = status(node, "VmRSS");
    int keys = (int) (Math.max(LIMIT, 2 * LEAST_SLACK) / size);
    pipe(node, keys, i -> set("key:" + i, size + random.nextInt(size / 8)));
    long taken = status(node, "VmRSS") - idle;

    pipe(node, keys, i -> words(random.nextInt(10) == 0 ? "EXISTS" : "DEL", "key:" + i));

    eventually("the memory to go back").until(() -> status(node, "VmRSS") - idle < taken * 3 / 10);
    eventually("compaction to end").until(() -> node.info("active_defrag_running").equals("0"));
    System.out.printf(
        "Values of %d bytes: %d MB left of %d MB%n",
        size, (status(node, "VmRSS") - idle) / MB, taken / MB);
  }

  /** The servers take turns at one trace, so that their clocks see the same load. */
  @NeedsPeers
  @ParameterizedTest
  @ValueSource(strings = {"allkeys-lru", "allkeys-lfu"})
  void aCacheHitsAtLeastAsOftenAsRedis(String policy) throws IOException {
    int universe = REQUESTS / 3;
    String[] options = {"--maxmemory", "" + (MB + universe * 20L), "--maxmemory-policy", policy};
    Server redis = processes.redis(options);
    List<Responder> servers = new ArrayList<>(List.of(redis, nodes.start(options)));
    if (IS_MEASURING) {
      servers.add(nodes.start(options));
    }
    double[] shares =
        IntStream.rangeClosed(1, universe).mapToDouble(n -> Math.pow(n, -0.99)).toArray();
    Arrays.parallelPrefix(shares, Double::sum);
    List<RespClient> clients = new ArrayList<>();
    for (Responder server : servers) {
      clients.add(server.connect());
    }

    long[] hits = new long[servers.size()];
    for (int sent = -REQUESTS; sent < REQUESTS; sent += BATCH) {
      List<String> keys = IntStream.range(0, BATCH).mapToObj(_ -> draw(shares)).toList();
      for (int i = 0; i < hits.length; i++) {
        int found = readThrough(clients.get(i), keys);
        hits[i] += sent < 0 ? 0 : found;
      }
      if (IS_MEASURING && sent % (20 * BATCH) == 0) {
        matchKeyCount(servers.getLast(), redis);
      }
    }

    for (int i = 0; i < hits.length; i++) {
      clients.get(i).close();
      System.out.printf(
          "%s, %s: %.2f%% hits with %d keys%n",
          policy,
          NAMES.get(i),
          100.0 * (double) hits[i] / REQUESTS,
          servers.get(i).call("DBSIZE").number());
    }
    assertThat(hits[1]).isGreaterThanOrEqualTo(hits[0]);
  }

  private Server node(String... options) {
    Stream<String> files = Stream.of("--save", "", "--appendonly", APPENDONLY);
    String[] all = Stream.concat(files, Stream.of(options)).toArray(String[]::new);
    // What the optimising compiler takes varies by chance, and by too much beside a small limit.
    return LIMIT < LEAST_SLACK ? processes.quickNode(all) : processes.node(all);
  }

  private static void matchKeyCount(Responder node, Server redis) {
    long keys = node.call("DBSIZE").number();
    if (!redis.info("evicted_keys").equals("0")) {
      long limit = Long.parseLong(node.info("used_memory")) * redis.call("DBSIZE").number() / keys;
      node.call("CONFIG", "SET", "maxmemory", "" + limit);
    }
  }

  private String draw(double[] shares) {
    int place = Arrays.binarySearch(shares, random.nextDouble() * shares[shares.length - 1]);
    return "key:" + Math.abs(place + 1);
  }

  /** Stores the keys that are missing, and says how many were not. */
  private static int readThrough(RespClient client, List<String> keys) throws IOException {
    List<RespValue> values = exchange(client, keys.stream().map(key -> words("GET", key)).toList());
    List<List<byte[]>> writes =
        IntStream.range(0, keys.size())
            .filter(i -> values.get(i).isNil())
            .mapToObj(i -> set(keys.get(i), 100))
            .toList();
    exchange(client, writes);
    return keys.size() - writes.size();
  }

  /** At most about a megabyte is in flight, because clients' buffers come on top of the limit. */
  private static void pipe(Server node, int count, IntFunction<List<byte[]>> request)
      throws IOException {
    try (RespClient client = node.connect()) {
      for (int next = 0; next < count; ) {
        List<List<byte[]>> batch = new ArrayList<>();
        for (long bytes = 0; next < count && batch.size() < BATCH && bytes < MB; next++) {
          batch.add(request.apply(next));
          bytes += batch.getLast().getLast().length;
        }
        exchange(client, batch);
      }
    }
  }

  private static List<RespValue> exchange(RespClient client, List<List<byte[]>> requests)
      throws IOException {
    for (List<byte[]> request : requests) {
      client.send(request);
    }
    client.flush();
    List<RespValue> replies = new ArrayList<>();
    while (replies.size() < requests.size()) {
      replies.add(client.receive());
    }
    assertThat(replies.stream().filter(RespValue::isError).map(RespValue::text)).isEmpty();
    return replies;
  }

  private static List<byte[]> set(String key, int valueBytes) {
    return List.of("SET".getBytes(ISO_8859_1), key.getBytes(ISO_8859_1), new byte[valueBytes]);
  }

  private static List<byte[]> words(String... words) {
    return Arrays.stream(words).map(word -> word.getBytes(ISO_8859_1)).toList();
  }

  private static long status(Server node, String field) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + node.pid() + "/status")).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
        .sum();
  }
}
