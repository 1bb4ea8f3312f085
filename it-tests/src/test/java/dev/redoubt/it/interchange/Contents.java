package dev.redoubt.it.interchange;

import com.google.common.collect.Lists;
import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All of a server's data as text, without what tells Redis, Valkey and Redoubt apart. */
public final class Contents {
  private static final int DATABASES = 16;

  private final RespClient client;
  private final boolean withBookkeeping;

  private Contents(RespClient client, boolean withBookkeeping) {
    this.client = client;
    this.withBookkeeping = withBookkeeping;
  }

  public static Map<String, String> of(Responder server) throws IOException {
    return read(server, true);
  }

  /** Without the counts and times of streams that Redis's own replicas do not always get right. */
  public static Map<String, String> withoutBookkeeping(Responder server) throws IOException {
    return read(server, false);
  }

  private static Map<String, String> read(Responder server, boolean withBookkeeping)
      throws IOException {
    try (RespClient client = server.connect()) {
      return new Contents(client, withBookkeeping).read();
    }
  }

  private Map<String, String> read() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (int database = 0; database < DATABASES; database++) {
      client.call("SELECT", "" + database);
      for (RespValue key : client.call("KEYS", "*").elements()) {
        long deadline = ask("PEXPIRETIME", key).number();
        contents.put(database + " " + key.content(), deadline + " " + value(key));
      }
    }
    for (RespValue library : client.call("FUNCTION", "LIST", "WITHCODE").elements()) {
      contents.put("library " + pick(library, "library_name"), pick(library, "library_code"));
    }
    return contents;
  }

  private Object value(RespValue key) throws IOException {
    return switch (ask("TYPE", key).text()) {
      case "string" -> ask("GET", key).content();
      case "list" -> show(ask("LRANGE", key, "0", "-1"));
      case "set" -> ask("SMEMBERS", key).elements().stream().map(Contents::show).sorted().toList();
      case "zset" -> show(ask("ZRANGE", key, "0", "-1", "WITHSCORES"));
      case "hash" -> fields(key);
      case "stream" -> stream(ask("XINFO STREAM", key, "FULL", "COUNT", "0"));
      default -> throw new AssertionError("Cannot read the type of " + key.text());
    };
  }

  private Map<String, String> fields(RespValue key) throws IOException {
    List<List<RespValue>> pairs = Lists.partition(ask("HGETALL", key).elements(), 2);
    List<byte[]> request = words("HPEXPIRETIME", key, "FIELDS", "" + pairs.size());
    pairs.forEach(pair -> request.add(pair.getFirst().bytes()));
    client.send(request);
    List<RespValue> deadlines = client.receive().elements();
    Map<String, String> fields = new TreeMap<>();
    for (int i = 0; i < pairs.size(); i++) {
      List<RespValue> pair = pairs.get(i);
      fields.put(show(pair.getFirst()), show(pair.getLast()) + " until " + show(deadlines.get(i)));
    }
    return fields;
  }

  private List<String> stream(RespValue info) {
    List<String> parts = new ArrayList<>();
    parts.add(pick(info, "last-generated-id", "max-deleted-entry-id", "entries-added", "entries"));
    for (RespValue group : field(info, "groups").elements()) {
      parts.add(pick(group, "name", "last-delivered-id"));
      for (RespValue pending : field(group, "pending").elements()) {
        parts.add(
            pending.elements().subList(0, withBookkeeping ? 4 : 2).stream()
                .map(Contents::show)
                .toList()
                .toString());
      }
      if (withBookkeeping) {
        parts.add(pick(group, "entries-read"));
        field(group, "consumers").elements().forEach(consumer -> parts.add(pick(consumer, "name")));
      }
    }
    return parts;
  }

  private static String pick(RespValue pairs, String... names) {
    return String.join(" ", Stream.of(names).map(name -> show(field(pairs, name))).toList());
  }

  private static RespValue field(RespValue pairs, String name) {
    return Lists.partition(pairs.elements(), 2).stream()
        .filter(pair -> pair.getFirst().content().equals(name))
        .findFirst()
        .orElseThrow()
        .getLast();
  }

  private static String show(RespValue reply) {
    return reply.type() == '*'
        ? reply.elements().stream().map(Contents::show).toList().toString()
        : reply.content();
  }

  private RespValue ask(String command, RespValue key, String... options) throws IOException {
    client.send(words(command, key, options));
    return client.receive();
  }

  private static List<byte[]> words(String command, RespValue key, String... options) {
    List<byte[]> words = new ArrayList<>(Samples.bytes(command.split(" ", -1)));
    words.add(key.bytes());
    words.addAll(Samples.bytes(options));
    return words;
  }
}
