package dev.redoubt.server.command.admin;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.declaration.KeySpec.Extent;
import dev.redoubt.server.engine.Command;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes one entry of {@code COMMAND INFO}. */
final class CommandInfo {
  private CommandInfo() {}

  static void write(Reply reply, Command command) {
    reply.array(10);
    reply.bulk(command.name());
    reply.integer(command.arity());
    writeWords(reply, flags(command));
    writeKeyRange(reply, command.keys());
    writeWords(
        reply, command.categories().stream().map(c -> "@" + Ascii.toLowerCase(c.name())).toList());
    reply.set(0); // Tips are for routing in a cluster.
    reply.set(command.keys().size());
    command.keys().forEach(keys -> writeKeySpec(reply, keys));
    List<Command> subcommands = command.subcommands();
    // Redis's type for them depends on whether there are any.
    if (subcommands.isEmpty()) {
      reply.set(0);
    } else {
      reply.array(subcommands.size());
      subcommands.forEach(subcommand -> write(reply, subcommand));
    }
  }

  static void writeWords(Reply reply, List<String> words) {
    reply.set(words.size());
    words.forEach(reply::status);
  }

  private static List<String> flags(Command command) {
    List<String> flags = new ArrayList<>();
    Arrays.stream(Flag.values())
        .filter(command::has)
        .forEach(flag -> flags.add(Ascii.toLowerCase(flag.name())));
    if (command.keys().stream().anyMatch(KeySpec::isMovable)) {
      flags.add("movablekeys");
    }
    return flags;
  }

  /** The older description of keys, as first, last and step. It leaves out movable keys. */
  private static void writeKeyRange(Reply reply, List<KeySpec> all) {
    List<KeySpec> placed = all.stream().filter(keys -> !keys.isMovable()).toList();
    if (placed.isEmpty()) {
      reply.integer(0);
      reply.integer(0);
      reply.integer(0);
      return;
    }
    KeySpec last = placed.getLast();
    reply.integer(placed.getFirst().first());
    reply.integer(last.extent() == Extent.ONE ? last.first() : last.last());
    reply.integer(last.step());
  }

  private static void writeKeySpec(Reply reply, KeySpec keys) {
    boolean counted = keys.extent() == Extent.COUNTED;
    reply.map(3);
    reply.bulk("flags");
    writeWords(reply, keys.use().flags());
    String keyword = keys.keyword();
    if (keyword == null) {
      beginRule(reply, "begin_search", "index", 1);
      writeNumber(reply, "index", counted ? keys.first() - 1 : keys.first());
    } else {
      beginRule(reply, "begin_search", "keyword", 2);
      reply.bulk("keyword");
      reply.bulk(keyword);
      writeNumber(reply, "startfrom", keys.first());
    }
    beginRule(reply, "find_keys", counted ? "keynum" : "range", 3);
    if (counted) {
      writeNumber(reply, "keynumidx", 0);
      writeNumber(reply, "firstkey", 1);
      writeNumber(reply, "keystep", keys.step());
    } else {
      writeNumber(reply, "lastkey", keys.last());
      writeNumber(reply, "keystep", keys.step());
      writeNumber(reply, "limit", keys.extent() == Extent.FIRST_HALF ? 2 : 0);
    }
  }

  private static void beginRule(Reply reply, String name, String type, int numbers) {
    reply.bulk(name);
    reply.map(2);
    reply.bulk("type");
    reply.bulk(type);
    reply.bulk("spec");
    reply.map(numbers);
  }

  private static void writeNumber(Reply reply, String name, int value) {
    reply.bulk(name);
    reply.integer(value);
  }
}
