package dev.redoubt.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.engine.Client;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A payload without its checksum, which is added so that every input reaches the parser. */
final class RestoreTarget implements Target {
  private static final long REVERSED_POLYNOMIAL = 0x95AC_9329_AC4B_C9B5L;

  @Override
  public List<byte[]> seeds(Bench bench) throws IOException {
    Set<String> payloads = new LinkedHashSet<>();
    OtherEncodings.values().forEach(value -> payloads.add(value + OtherEncodings.version(value)));
    for (byte[] requests : Transcripts.encodedWithoutScripts()) {
      bench.connect(Client.Kind.NORMAL).feed(requests);
      Caller caller = bench.connect(Client.Kind.NORMAL);
      for (RespValue key : caller.call("KEYS", "*").elements()) {
        String dump = caller.call("DUMP", key.content()).content();
        if (dump.length() > Long.BYTES) {
          payloads.add(dump.substring(0, dump.length() - Long.BYTES));
        }
      }
      bench.clear();
    }
    List<byte[]> seeds = new ArrayList<>();
    payloads.stream().sorted().forEach(payload -> seeds.add(payload.getBytes(ISO_8859_1)));
    return seeds;
  }

  @Override
  public boolean run(Bench bench, byte[] input) {
    byte[] sealed = Bytes.concat(input, Longs.toByteArray(Long.reverseBytes(checksum(input))));
    RespValue reply =
        bench
            .connect(Client.Kind.NORMAL)
            .call("RESTORE", "key", "0", new String(sealed, ISO_8859_1));
    Exercise.someKeys(bench);
    return reply != null && !reply.isError();
  }

  private static long checksum(byte[] bytes) {
    long sum = 0;
    for (byte next : bytes) {
      sum ^= next & 0xFF;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        sum = sum >>> 1 ^ (-(sum & 1) & REVERSED_POLYNOMIAL);
      }
    }
    return sum;
  }
}
