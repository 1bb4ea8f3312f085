package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamValue;
import org.jspecify.annotations.Nullable;

/** Finds what a command names, or refuses it in Redis's words. */
final class Lookups {
  private Lookups() {}

  /** For a command whose first arguments are a key and a group. */
  static Group group(Call call, Entry key) {
    Group group = key.asStream().groups().find(call.arg(2));
    if (group == null) {
      throw noKeyOrGroup(call.arg(1), call.arg(2), "");
    }
    return group;
  }

  static CommandException noKeyOrGroup(Slice key, Slice group, String context) {
    return new CommandException(
        "NOGROUP No such key '%s' or consumer group '%s'%s"
            .formatted(key.toCString(), group.toCString(), context));
  }

  /** For a subcommand whose first arguments are a key, which exists, and a group. */
  static Group groupOfSubcommand(Call call, StreamValue stream) {
    Group group = stream.groups().find(call.arg(3));
    if (group == null) {
      throw new CommandException(
          "NOGROUP No such consumer group '%s' for key name '%s'"
              .formatted(call.arg(3).toCString(), call.arg(2).toCString()));
    }
    return group;
  }

  static StreamValue existing(Call call, int keyWord) {
    StreamValue stream = call.key(keyWord).asStream();
    if (!stream.exists()) {
      throw CommandException.noSuchKey();
    }
    return stream;
  }

  static @Nullable References references(Slice word) {
    if (word.is("KEEPREF")) {
      return References.KEEPREF;
    }
    return word.is("DELREF") ? References.DELREF : word.is("ACKED") ? References.ACKED : null;
  }

  /** Any long, with one error for whatever else is there. */
  static long integer(Call call, int word, String error) {
    return call.integer(word, Long.MIN_VALUE, Long.MAX_VALUE, error);
  }

  static CommandException badSubcommand(Call call, String parent) {
    return new CommandException(
        "ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP."
            .formatted(call.arg(1).toCString(), parent));
  }
}
