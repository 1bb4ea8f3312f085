package dev.redoubt.server.persistence;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.LZFEncoder;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.TestKeyspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayloadTest {
  /** Values as Redis 8.8 wrote them, then in older encodings, with what Redis reads in each. */
  private static final String SAMPLES =
      """
      00c30a1802616261e00a01016162 | GET k | abababababababababababab
      120102131300000004008161020701dff902f1881303ff | LRANGE k 0 -1 | [a, 7, -7, 5000]
      1201021c1c0000000300f290eefe04f34054890005f4000efad5feffffff09ff | LRANGE k 0 -1 | [-70000, 9000000, -5000000000]
      0b10040000000200000090eefeff01000000 | SMEMBERS k | [-70000, 1]
      140c0c00000002008161020101ff | SMEMBERS k | [a, 1]
      10121200000004008161020101816202817802ff | HGETALL k | [a, 1, b, x]
      111d1d0000000600816202842d696e660581610283312e35048163020301ff | ZRANGE k 0 -1 WITHSCORES | [b, -inf, a, 1.5, c, 3]
      19008028a54607000040585800000015008164020401f4008028a546070000098163020301f40090cd792f0800\
      00098162020201f40090cd792f080000098161020101f40090cd792f0800000981660206010001816702070100\
      0181650205010001ff | HKEYS k | [d, c, b, a, f, g, e]
      0a1c1c00000016000000050000016103f302fef903c0008004f0000080ff | LRANGE k 0 -1 | [a, 2, -7, -32768, -8388608]
      0e0211110000000a000000010000d000000080ff15150000000a000000010000e00000000000000001ff | LRANGE k 0 -1 | [-2147483648, 72057594037927936]
      1201010161 | LRANGE k 0 -1 | [a]
      0d10100000000d000000020000016103f2ff | HGETALL k | [a, 1]
      09090101610102627878ff | HGETALL k | [a, b]
      0c13130000000d00000002000001610303312e35ff | ZRANGE k 0 -1 WITHSCORES | [a, 1.5]
      0302016103312e350162ff | ZRANGE k 0 -1 WITHSCORES | [b, -inf, a, 1.5]
      1b0110000000000000000100000000000000003737000000160002010101010181610200010201000100010701\
      0401030101010001816202040100010201000101018163028164020601ff020300010002000301016703000303\
      00000000000000010000000000000000a1e2f4d4a20100000100000000000000020000000000000000a1e2f4d4\
      a20100000100000000000000030000000000000000000000000000000001010163a1e2f4d4a2010000a1e2f4d4\
      a20100000200000000000000010000000000000000000000000000000200000000000000000100000000000000\
      03000000000000000040644064000000 | XPENDING k g | [3, 1-0, 3-0, [[c, 2]]]
      0f0110000000000000000100000000000000001d1d0000000a0001010001010181610200010201000100018162\
      020401ff01010001016701000000 | XRANGE k - + | [[1-0, [a, b]]]
      """;

  @Test
  void restoresEveryEncodingAndItsOwnDump() throws IOException {
    try (TestNode node = new TestNode()) {
      RespClient client = node.connect();
      for (String sample : SAMPLES.lines().toList()) {
        List<String> parts = List.of(sample.split(" \\| "));
        assertThat(restore(client, sealed(parts.getFirst()))).as(sample).isEqualTo("OK");
        assertThat(node.ask(parts.get(1))).isEqualTo(parts.get(2));
        assertThat(restore(client, client.call("DUMP", "k").bytes())).isEqualTo("OK");
        assertThat(node.ask(parts.get(1))).isEqualTo(parts.get(2));
      }
    }
  }

  @Test
  void aRefusedPayloadChangesNothing() throws IOException {
    try (TestNode node = new TestNode()) {
      RespClient client = node.connect();
      node.ask("SET k old");
      // Empty, cut short, a repeat, bytes left over, an unknown type, too much claimed of LZF.
      for (String bad :
          List.of("0100", "01020161", "020201610161", "00016100", "63", "00c301801000000000")) {
        assertThat(restore(client, sealed(bad))).as(bad).isEqualTo("ERR Bad data format");
      }
      String sevenTwice = "0b0c" + "02000000" + "02000000" + "0700" + "0700";
      assertThat(restore(client, sealed(sevenTwice))).isEqualTo("ERR Bad data format");
      byte[] damaged = sealed("000161");
      damaged[2]++;
      assertThat(restore(client, damaged)).contains("checksum");
      assertThat(node.ask("GET k")).isEqualTo("old");
    }
  }

  /** Sets, hashes and sorted sets, packed or not. The first of the names are integers. */
  @ParameterizedTest
  @CsvSource({
    "02, '', 100, listpack",
    "02, '', 1000, hashtable",
    "04, 0176, 100, listpack",
    "04, 0176, 1000, hashtable",
    "05, 000000000000f03f, 100, listpack",
    "05, 000000000000f03f, 1000, skiplist"
  })
  void aRepeatAmongManyIsRefused(String type, String value, int size, String encoding)
      throws IOException {
    List<String> elements =
        IntStream.range(0, size)
            .mapToObj(i -> ((i < 10 ? "1" : "m") + "%03d".formatted(i)).getBytes(ISO_8859_1))
            .map(name -> "04" + HexFormat.of().formatHex(name) + value)
            .toList();
    String all = String.join("", elements);
    try (TestNode node = new TestNode()) {
      RespClient client = node.connect();
      assertThat(restore(client, sealed(type + "80%08x".formatted(size) + all))).isEqualTo("OK");
      assertThat(node.ask("OBJECT ENCODING k")).isEqualTo(encoding);
      for (int repeat : List.of(0, 10, size - 1)) {
        String payload = type + "80%08x".formatted(size + 1) + all + elements.get(repeat);
        assertThat(restore(client, sealed(payload))).isEqualTo("ERR Bad data format");
      }
    }
  }

  @Test
  void whatTheLibraryCompressesIsExpandedAlike() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      String unit =
          random.ints(1 + round % 20, 'a', 'e').mapToObj(Character::toString).collect(joining());
      String text =
          random.ints(50, 0, 100).mapToObj(n -> unit.repeat(n % 7 * 9) + n).collect(joining());
      byte[] chunk = LZFEncoder.encode(text.getBytes(ISO_8859_1));
      int header = LZFChunk.HEADER_LEN_COMPRESSED;
      Slice compressed = slice(new String(chunk, header, chunk.length - header, ISO_8859_1));
      Slice expanded = Slice.constant("?".repeat(text.length() + 1));

      assertThat(Lzf.expand(compressed, expanded.address(), text.length() - 1)).isFalse();
      assertThat(Lzf.expand(compressed, expanded.address(), text.length() + 1)).isFalse();
      assertThat(Lzf.expand(compressed, expanded.address(), text.length())).isTrue();
      assertThat(expanded.toLatin1()).as("round %d", round).isEqualTo(text + "?");
    }
  }

  @Test
  void compressedFunctionsAreWeighedBeforeTheyAreExpanded() {
    // A library of one letter and 264 repeats of it.
    byte[] payload = sealed("f5" + "c3054109" + "0078e0ff00");
    List<String> steps = new ArrayList<>();

    FunctionDump.read(
        slice(new String(payload, ISO_8859_1)),
        bytes -> steps.add("weighed " + bytes),
        source -> steps.add(source.toLatin1()));

    assertThat(steps).containsExactly("weighed 265", "x".repeat(265));
  }

  @Test
  void damageIsRefusedOrHarmlessAndLeaksNothing() {
    Random random = new Random(1);
    int refused = 0;
    try (TestKeyspace test = new TestKeyspace()) {
      for (String sample : SAMPLES.lines().toList()) {
        for (int i = 0; i < 500; i++) {
          byte[] bytes = sealed(sample.substring(0, sample.indexOf(' ')));
          bytes[random.nextInt(bytes.length - 10)] = (byte) random.nextInt();
          try {
            Payload.read(
                slice(new String(bytes, ISO_8859_1)),
                test.keyspace.databases().getFirst().draft(),
                _ -> {});
          } catch (RdbException _) {
            refused++;
          }
          test.keyspace.closeEntries();
        }
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void listpacksReadBackAtTheEdgeOfEveryForm() {
    List<String> elements = new ArrayList<>();
    for (int bits : new int[] {7, 12, 15, 23, 31, 63}) {
      long edge = 1L << bits;
      LongStream.of(edge - 1, edge, -edge, -edge - 1).forEach(n -> elements.add(Long.toString(n)));
    }
    for (int length : new int[] {0, 63, 64, 125, 126, 4095, 4096, 16377, 16378, 16379}) {
      elements.add("x".repeat(length));
    }
    ListpackWriter writer = new ListpackWriter();
    elements.forEach(element -> writer.add(slice(element)));
    StringBuilder payload = new StringBuilder();
    RdbOutput output =
        new RdbOutput(
            100,
            chunk -> {
              payload.append(chunk.toString(ISO_8859_1));
              chunk.release();
            });
    output.writeBare("\022\1\2");
    writer.finish(output);
    output.writeBare("\0".repeat(10));
    output.flush();
    try (TestKeyspace test = new TestKeyspace()) {
      Entry list = test.keyspace.databases().getFirst().draft();
      Payload.read(slice(payload.toString()), list, _ -> {});
      List<String> read = new ArrayList<>();
      list.asList().forEach(element -> read.add(element.toLatin1()));
      assertThat(read).isEqualTo(elements);
    }
  }

  private static byte[] sealed(String hex) {
    byte[] body = HexFormat.of().parseHex(hex + "0900");
    long checksum = Crc64.update(0, slice(new String(body, ISO_8859_1)).address(), body.length);
    return ByteBuffer.allocate(body.length + 8)
        .put(body)
        .putLong(Long.reverseBytes(checksum))
        .array();
  }

  private static String restore(RespClient client, byte[] payload) throws IOException {
    List<byte[]> words = new ArrayList<>();
    List.of("RESTORE", "k", "0", "REPLACE").forEach(word -> words.add(word.getBytes(ISO_8859_1)));
    words.add(3, payload);
    client.send(words);
    return client.receive().text();
  }
}
