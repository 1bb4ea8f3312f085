package dev.redoubt.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.server.engine.Client;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What a client sends. The requests that it holds are run. */
final class RespTarget implements Target {
  private static final Pattern LARGE_FILTER =
      Pattern.compile("(?is)BF\\.(RESERVE|INSERT).*[\\s\"']\\d{4}");

  /** A Bloom filter may rightly take 512 MB, and no setting lowers that. */
  static boolean asksForMuch(byte[] requests) {
    return LARGE_FILTER.matcher(new String(requests, ISO_8859_1)).find();
  }

  @Override
  public List<byte[]> seeds(Bench bench) throws IOException {
    List<byte[]> seeds = new ArrayList<>(Transcripts.encoded());
    seeds.add("SET 'a b' \"\\x00\\n\"\r\n\r\n*0\r\n*-1\r\nGET 'a b'\n".getBytes(ISO_8859_1));
    return seeds;
  }

  @Override
  public boolean run(Bench bench, byte[] input) {
    boolean accepted = !asksForMuch(input) && bench.connect(Client.Kind.NORMAL).feed(input);
    Exercise.someKeys(bench);
    return accepted;
  }
}
