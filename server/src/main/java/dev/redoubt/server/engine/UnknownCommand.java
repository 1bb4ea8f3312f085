package dev.redoubt.server.engine;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.OutOfScope;
import java.util.Optional;

/** The error for a request that names no command. */
final class UnknownCommand {
  /** An error quotes no more of a request than this. */
  private static final int QUOTED_BYTES = 128;

  private static final String UNSUPPORTED = "': Redoubt does not support ";

  private UnknownCommand() {}

  static String describe(CommandTable commands, Args args) {
    String name = quote(args.get(0), QUOTED_BYTES);
    if (commands.hasCommand(args.get(0))) {
      String subcommand = quote(args.get(1), QUOTED_BYTES);
      return "ERR unknown subcommand '"
          + subcommand
          + OutOfScope.featureOf(name + " " + subcommand)
              .map(feature -> UNSUPPORTED + feature)
              .orElse("'. Try " + Ascii.toUpperCase(name) + " HELP.");
    }
    Optional<String> feature = OutOfScope.featureOf(name);
    if (feature.isPresent()) {
      return "ERR unknown command '" + name + UNSUPPORTED + feature.get();
    }
    StringBuilder rest = new StringBuilder();
    for (int i = 1; i < args.count() && rest.length() < QUOTED_BYTES; i++) {
      String word = quote(args.get(i), QUOTED_BYTES - rest.length());
      rest.append('\'').append(word).append("' ");
    }
    return "ERR unknown command '"
        + name
        + (rest.isEmpty() ? "'" : "', with args beginning with: " + rest);
  }

  private static String quote(Slice word, int maxBytes) {
    return new Slice().set(word.address(), Math.min(word.length(), maxBytes)).toCString();
  }
}
