package dev.redoubt.it.interchange;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Every type, both small and large enough to leave its packed encoding, in two databases. */
public final class Samples {
  public static final List<String> DATABASES = List.of("0", "7");

  private static final int ROUNDS = 600;
  private static final int SMALL_ROUNDS = 3;

  /** Each {@code @} becomes a prefix for keys, and each {@code #} the number of the round. */
  private static final List<String> GROWING =
      List.of(
          "APPEND @string value\0\u00ff",
          "INCRBY @number #",
          "INCRBYFLOAT @float 0.1",
          "SETBIT @bitmap #0 1",
          "PFADD @distinct a# b# c# d# e# f#",
          "GEOADD @places 13.# 38.# place#",
          "RPUSH @list # element# -#000000000",
          "SADD @numbers # -#0000000001",
          "SADD @set a# b#",
          "SPOP @set",
          "ZADD @zset #.25 member# -inf lowest # #",
          "HSET @hash field# #",
          "HINCRBY @hash count 3",
          "HSET @fields lasting# #",
          "HSETEX @fields EX 100# FIELDS 1 timed# 1",
          "HINCRBYFLOAT @fields timed# 0.5",
          "XADD @stream MAXLEN ~ 450 LIMIT 500 * field #");

  private static final List<String> FINAL =
      List.of(
          "SET @timed value EX 100000",
          "RPUSH @list " + "long".repeat(3000),
          "EXPIRE @list 100000",
          "EXPIRE @fields 100000",
          "HEXPIRE @fields 50000 FIELDS 1 lasting1",
          "XGROUP CREATE @stream readers 0",
          "XGROUP CREATE @stream late $",
          "XGROUP CREATECONSUMER @stream late idle",
          "XREADGROUP GROUP readers first COUNT 2 STREAMS @stream >",
          "XAUTOCLAIM @stream readers second 0 0 COUNT 1",
          "XADD @stream 9000000000000-0 other fields of its",
          "XADD @stream 9000000000000-1 deleted entry",
          "XDEL @stream 9000000000000-1",
          "XGROUP CREATE @empty readers $ MKSTREAM");

  private Samples() {}

  /** {@code name} is in every key's name, and names a library of functions. */
  public static void write(Responder server, String name) throws IOException {
    try (RespClient client = server.connect()) {
      for (String database : DATABASES) {
        client.call("SELECT", database);
        write(client, name + ":small:", SMALL_ROUNDS);
      }
      write(client, name + ":large:", ROUNDS);
      String library =
          "#!lua name=%1$s\nredis.register_function('%1$s', function() end)".formatted(name);
      assertThat(client.call("FUNCTION", "LOAD", library).text()).isEqualTo(name);
    }
  }

  private static void write(RespClient client, String prefix, int rounds) throws IOException {
    List<String> commands = new ArrayList<>();
    for (int round = 1; round <= rounds; round++) {
      for (String command : GROWING) {
        commands.add(command.replace("#", "" + round));
      }
    }
    commands.addAll(FINAL);
    for (String command : commands) {
      client.send(bytes(command.replace("@", prefix).split(" ", -1)));
    }
    for (String command : commands) {
      assertThat(client.receive().isError()).as(command).isFalse();
    }
  }

  static List<byte[]> bytes(String... words) {
    return Stream.of(words).map(word -> word.getBytes(ISO_8859_1)).toList();
  }
}
