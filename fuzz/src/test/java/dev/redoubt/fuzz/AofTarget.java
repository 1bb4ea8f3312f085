package dev.redoubt.fuzz;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.disk.LogReader;
import dev.redoubt.server.engine.Client;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** An append-only file, whose units are run as a primary's would be. */
final class AofTarget implements Target {
  private static final byte[] ANNOTATION = "#TS:1700000000\r\n".getBytes(ISO_8859_1);

  /** A primary is trusted with long strings and slow libraries, which are no faults. */
  private static final Pattern NEEDS_LIMITS =
      Pattern.compile("(?i)SETRANGE|SETBIT|BITFIELD|RAND|FUNCTION|EVAL");

  private boolean ended;

  @Override
  public List<byte[]> seeds(Bench bench) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (byte[] requests : Transcripts.encodedWithoutScripts()) {
      bench.connect(Client.Kind.NORMAL).feed(requests);
      seeds.add(Bytes.concat(ANNOTATION, bench.log()));
      bench.clear();
    }
    return seeds;
  }

  @Override
  public boolean run(Bench bench, byte[] input) {
    if (RespTarget.asksForMuch(input)) {
      return false;
    }
    boolean limited = NEEDS_LIMITS.matcher(new String(input, ISO_8859_1)).find();
    Caller caller = bench.connect(limited ? Client.Kind.NORMAL : Client.Kind.PRIMARY);
    Pieces.whole(input, file -> ended = replay(file, caller));
    Exercise.someKeys(bench);
    return ended;
  }

  private static boolean replay(Slice file, Caller caller) {
    try (LogReader reader = new LogReader(file)) {
      for (long last = -1; ; ) {
        LogReader.Piece piece = reader.next(1 + file.length() % 100);
        checkState(piece.offset() > last && piece.offset() <= file.length(), "It lost its place");
        last = piece.offset();
        if (piece instanceof LogReader.Units units) {
          caller.feed(units.bytes().toBytes());
        } else if (!(piece instanceof LogReader.Annotation)) {
          return piece instanceof LogReader.End;
        }
      }
    }
  }
}
