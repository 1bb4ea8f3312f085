package dev.redoubt.it.compat;

import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Requests that together read a whole keyspace: every key's type, encoding, deadline and value. */
final class Audit {
  private static final int DATABASES = 16;
  private static final Request ALL_KEYS = Request.of("KEYS", "*");

  private Audit() {}

  /** The requests for what {@code server} now holds. They leave database 0 selected. */
  static List<Request> of(Session server) throws IOException {
    List<Request> requests = new ArrayList<>();
    for (int database = DATABASES - 1; database >= 0; database--) {
      Request select = Request.of("SELECT", "" + database);
      List<String> keys =
          server.call(List.of(select, ALL_KEYS)).getLast().elements().stream()
              .map(RespValue::content)
              .sorted()
              .toList();
      List<RespValue> types = server.call(keys.stream().map(k -> Request.of("TYPE", k)).toList());
      requests.addAll(List.of(select, ALL_KEYS));
      for (int i = 0; i < keys.size(); i++) {
        String key = keys.get(i);
        requests.add(Request.of("OBJECT", "ENCODING", key));
        requests.add(Request.of("PEXPIRETIME", key));
        requests.addAll(read(types.get(i).content(), key));
      }
    }
    return requests;
  }

  private static List<Request> read(String type, String key) {
    return switch (type) {
      case "string" -> List.of(Request.of("GET", key));
      case "list" -> List.of(Request.of("LRANGE", key, "0", "-1"));
      case "hash" -> List.of(Request.of("HGETALL", key), scan("HSCAN", key));
      case "set" -> List.of(Request.of("SMEMBERS", key), scan("SSCAN", key));
      case "zset" ->
          List.of(Request.of("ZRANGE", key, "0", "-1", "WITHSCORES"), scan("ZSCAN", key));
      case "stream" -> List.of(Request.of("XINFO", "STREAM", key, "FULL", "COUNT", "0"));
      case "MBbloom--" -> List.of(Request.of("DUMP", key));
      default -> throw new IllegalArgumentException("Audit cannot read a " + type);
    };
  }

  private static Request scan(String command, String key) {
    return Request.of(command, key, "0", "COUNT", Checks.WHOLE_SCAN);
  }
}
