package dev.redoubt.fuzz;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.link.SnapshotSource;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.persistence.RdbException;
import dev.redoubt.server.persistence.RdbReader;
import dev.redoubt.server.persistence.Snapshots;
import dev.redoubt.server.storage.Expiry;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.Libraries;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A snapshot without its checksum. It gets the zero that stands for none. */
final class RdbTarget implements Target {
  /** Table and slot sizes, idle time, frequency, a deadline in seconds, and a module's data. */
  private static final String HINTS =
      "\u00fb\1\1\u00f4\1\1\0\u00f8\1\u00f9\1\u00fd\0\0\0\u007f\u00f7\1\2\2\5\1a\0";

  @Override
  public List<byte[]> seeds(Bench bench) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String value : OtherEncodings.values()) {
      String key = value.charAt(0) + "\1k" + value.substring(1);
      seeds.add(("VALKEY080" + HINTS + key + "\u00ff").getBytes(ISO_8859_1));
    }
    for (byte[] requests : Transcripts.encodedWithoutScripts()) {
      bench.connect(Client.Kind.NORMAL).feed(requests);
      seeds.add(save(bench));
      bench.clear();
    }
    return seeds;
  }

  @Override
  public boolean run(Bench bench, byte[] input) {
    if (!load(bench, input)) {
      return false;
    }
    byte[] saved = save(bench);
    Exercise.someKeys(bench);
    bench.clear();
    checkState(load(bench, saved), "Its own snapshot was refused");
    return true;
  }

  private static boolean load(Bench bench, byte[] file) {
    Keyspace keyspace = bench.engine.keyspace();
    Libraries compiled = keyspace.libraries().orElseThrow();
    keyspace.keepLibrariesIn(new Unread());
    keyspace.setExpiry(Expiry.IGNORE);
    RdbReader reader = new RdbReader(keyspace);
    try {
      Pieces.each(
          Arrays.copyOf(file, file.length + Long.BYTES),
          piece -> reader.read(piece.address(), piece.length()));
      reader.finish();
      return true;
    } catch (RdbException _) {
      return false;
    } finally {
      reader.release();
      keyspace.keepLibrariesIn(compiled);
    }
  }

  private static byte[] save(Bench bench) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    bench.snapshots.request(
        new Snapshots.Taker() {
          @Override
          public Map<String, String> notes() {
            return Map.of("note", "text");
          }

          @Override
          public void take(SnapshotSource source) {
            source.onProgress(() -> drain(source, file));
          }
        });
    bench.engine.run(bench.snapshots::finishFiles);
    return Arrays.copyOf(file.toByteArray(), file.size() - Long.BYTES);
  }

  private static void drain(SnapshotSource source, ByteArrayOutputStream file) {
    for (ByteBuf bytes = source.poll(); bytes != null; bytes = source.poll()) {
      file.writeBytes(ByteBufUtil.getBytes(bytes));
      bytes.release();
    }
  }

  /** A library from a file may run for a minute, so compiling is left to {@link LuaTarget}. */
  private static final class Unread implements Libraries {
    @Override
    public List<byte[]> sources() {
      return List.of();
    }

    @Override
    public void add(Slice source) {
      source.toBytes();
    }

    @Override
    public void clear() {}
  }
}
