package dev.redoubt.fuzz;

import static com.google.common.base.Preconditions.checkState;

import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.engine.Client;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads, changes and copies what a parser has let in, since a bad value may do harm only later. */
final class Exercise {
  private static final int MAX_KEYS = 4;

  /** {@code @} is the key, {@code ?} a member of it, and {@code %} a group of it. */
  private static final Map<String, String> COMMANDS =
      Map.of(
          "string",
          """
          GET @, BITCOUNT @, PFCOUNT @, PFADD @ a b, PFMERGE other @, INCRBYFLOAT @ 1, APPEND @ a\
          """,
          "list",
          """
          LRANGE @ 0 -1, LINDEX @ -1, LPOS @ a RANK -1, LINSERT @ BEFORE a b, LSET @ 0 c, \
          SORT @ ALPHA, LMOVE @ @ LEFT RIGHT, LREM @ 0 a, RPUSH @ a b c d e, LTRIM @ 1 -2\
          """,
          "set",
          """
          SMEMBERS @, SSCAN @ 0, SRANDMEMBER @ -3, SINTERSTORE other @ @, SADD @ 1 a, SREM @ ?, \
          SPOP @ 2\
          """,
          "zset",
          """
          ZRANGE @ 0 -1 WITHSCORES, ZRANGE @ + - BYLEX REV, ZRANK @ ?, ZCOUNT @ 0 inf, GEOPOS @ ?, \
          GEOSEARCH @ FROMMEMBER ? BYRADIUS 100 km, ZUNIONSTORE other 2 @ @, ZINCRBY @ 1 ?, \
          ZADD @ 1 a 2 b 3 c, ZPOPMIN @, ZREMRANGEBYSCORE @ 0 2\
          """,
          "hash",
          """
          HGETALL @, HSCAN @ 0, HRANDFIELD @ -3 WITHVALUES, HPTTL @ FIELDS 1 ?, HINCRBY @ ? 1, \
          HSETEX @ EX 1000 FIELDS 2 a 1 b 2, HPERSIST @ FIELDS 1 ?, HGETDEL @ FIELDS 1 ?\
          """,
          "stream",
          """
          XINFO STREAM @ FULL, XINFO GROUPS @, XINFO CONSUMERS @ %, XRANGE @ - +, XREVRANGE @ + -, \
          XPENDING @ %, XPENDING @ % - + 9, XREADGROUP GROUP % a CLAIM 0 COUNT 2 STREAMS @ >, \
          XREADGROUP GROUP % a STREAMS @ 0, XAUTOCLAIM @ % b 0 0, XNACK @ % FAIL IDS 1 ?, \
          XADD @ * a b, XACKDEL @ % ACKED IDS 1 ?, XTRIM @ MAXLEN 2 ACKED, XGROUP DELCONSUMER @ % b, \
          XTRIM @ MAXLEN 1 DELREF, XSETID @ 9999999999999-0, XADD @ * a b, XGROUP DESTROY @ %\
          """,
          "MBbloom--",
          "BF.INFO @, BF.MEXISTS @ a b, BF.CARD @, BF.ADD @ a");

  private static final Map<String, String> FIRST_MEMBER =
      Map.of(
          "set",
          "SRANDMEMBER @",
          "zset",
          "ZRANGE @ 0 0",
          "hash",
          "HKEYS @",
          "stream",
          "XRANGE @ - + COUNT 1");

  private final Caller caller;
  private final String key;
  private String member = "a";
  private String group = "a";

  private Exercise(Caller caller, String key) {
    this.caller = caller;
    this.key = key;
  }

  static void someKeys(Bench bench) {
    if (!bench.isStopped()) {
      Caller caller = bench.connect(Client.Kind.NORMAL);
      caller.call("KEYS", "*").elements().stream()
          .map(RespValue::content)
          .sorted()
          .limit(MAX_KEYS)
          .forEach(key -> new Exercise(bench.connect(Client.Kind.NORMAL), key).run());
    }
  }

  private void run() {
    String type = call("TYPE @").content();
    if (FIRST_MEMBER.containsKey(type)) {
      member = firstWord(call(FIRST_MEMBER.get(type)), 0);
    }
    if (type.equals("stream")) {
      group = firstWord(call("XINFO GROUPS @"), 1);
    }
    requireOwnDumpLoads();
    call("COPY @ copy REPLACE");
    List.of(COMMANDS.getOrDefault(type, "EXISTS @").split(", ")).forEach(this::call);
    requireOwnDumpLoads();
  }

  /** Else a value that got in could keep the node from starting again. */
  private void requireOwnDumpLoads() {
    RespValue dump = call("DUMP @");
    if (dump != null && !dump.isNil() && dump.content().length() < 1 << 20) {
      RespValue outcome = caller.call("RESTORE", "copy", "0", dump.content(), "REPLACE");
      checkState(outcome == null || !outcome.isError(), "Its own dump was refused");
    }
  }

  private RespValue call(String command) {
    Map<String, String> names = Map.of("@", key, "?", member, "%", group);
    return caller.call(
        Stream.of(command.split(" "))
            .map(word -> names.getOrDefault(word, word))
            .toArray(String[]::new));
  }

  /** Goes down the first elements of nested arrays, and in the last one to {@code index}. */
  private static String firstWord(RespValue reply, int index) {
    if (reply == null || reply.elements().isEmpty()) {
      return reply == null ? "" : reply.content();
    }
    RespValue first = reply.elements().getFirst();
    return first.elements().isEmpty()
        ? reply.elements().get(index).content()
        : firstWord(first, index);
  }
}
