package dev.redoubt.server.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.redoubt.protocol.config.Words;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Sends the requests of {@code drill.txt}, which explains itself, over and over. */
final class Drill implements Closeable {
  private static final int MANY = 3_000;
  private static final int FEW = 12;

  /** So that some pipelines outgrow a batch. */
  private static final int ROUNDS_PER_DEEP_ONE = 16;

  private static final int DEEP_REPEATS = 6;

  private record Pipeline(RespClient client, List<List<String>> requests) {}

  private final List<Pipeline> pipelines = new ArrayList<>();
  private int rounds;

  Drill(StandIn standIn) throws IOException {
    String text = Resources.toString(Resources.getResource(Drill.class, "drill.txt"), UTF_8);
    for (String paragraph : Splitter.onPattern("(\\r?\\n){2,}").split(text)) {
      if (!paragraph.startsWith("#")) {
        pipelines.add(
            new Pipeline(standIn.connect(), paragraph.lines().map(Drill::words).toList()));
      }
    }
    standIn.closePort();
  }

  private static List<String> words(String line) {
    return Words.split(line.getBytes(UTF_8)).stream().map(word -> new String(word, UTF_8)).toList();
  }

  void runRound() throws IOException {
    int repeats = ++rounds % ROUNDS_PER_DEEP_ONE == 0 ? DEEP_REPEATS : 1;
    for (Pipeline pipeline : pipelines) {
      for (int i = 0; i < repeats; i++) {
        for (List<String> request : pipeline.requests) {
          send(pipeline.client, request);
        }
      }
      pipeline.client.flush();
    }
    for (Pipeline pipeline : pipelines) {
      for (int owed = repeats * pipeline.requests.size(); owed > 0; owed--) {
        RespValue reply = pipeline.client.read();
        if (reply.isError()) {
          throw new IOException("a request of the drill got the error " + reply.text());
        }
      }
    }
  }

  private static void send(RespClient client, List<String> request) throws IOException {
    String[] words = new String[request.size()];
    for (int i = 0; i < words.length; i++) {
      String word = request.get(i);
      words[i] =
          switch (word.charAt(word.length() - 1)) {
            case '@' -> withNumber(word, MANY);
            case '%' -> withNumber(word, FEW);
            default -> word;
          };
    }
    client.send(words);
  }

  private static String withNumber(String word, int bound) {
    return word.substring(0, word.length() - 1) + ThreadLocalRandom.current().nextInt(bound);
  }

  @Override
  public void close() throws IOException {
    for (Pipeline pipeline : pipelines) {
      pipeline.client.close();
    }
  }
}
