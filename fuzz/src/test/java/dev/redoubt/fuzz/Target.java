package dev.redoubt.fuzz;

import java.io.IOException;
import java.util.List;

/** One parser, and what is done with the input that it accepts. */
interface Target {
  List<String> NAMES = List.of("resp", "rdb", "aof", "restore", "config", "lua");

  static Target named(String name) {
    return switch (name) {
      case "resp" -> new RespTarget();
      case "rdb" -> new RdbTarget();
      case "aof" -> new AofTarget();
      case "restore" -> new RestoreTarget();
      case "config" -> new ConfigTarget();
      case "lua" -> new LuaTarget();
      default -> throw new IllegalArgumentException("The targets are " + NAMES);
    };
  }

  /** Well-formed inputs to start from. */
  List<byte[]> seeds(Bench bench) throws IOException;

  /** The bench is empty. Says whether the parser took all of the input. */
  boolean run(Bench bench, byte[] input) throws IOException;
}
