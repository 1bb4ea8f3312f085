package dev.redoubt.server.introspection;

import dev.redoubt.protocol.config.Catalog;
import dev.redoubt.protocol.config.Setting;
import dev.redoubt.server.engine.Call;
import java.util.BitSet;

/** Finds the passwords in a request, so that they are not shown to others. */
final class Secrets {
  static final String REDACTED = "(redacted)";

  private Secrets() {}

  /** The indexes of the words to hide. It errs towards hiding, since a request may be malformed. */
  static BitSet in(Call call) {
    BitSet secret = new BitSet();
    switch (call.command().name()) {
      case "auth" -> secret.set(1, call.count());
      case "acl|setuser", "acl|getuser", "acl|deluser", "acl|dryrun" -> secret.set(2, call.count());
      case "hello" -> markAfter(call, "AUTH", 2, secret);
      case "migrate" -> {
        markAfter(call, "AUTH", 1, secret);
        markAfter(call, "AUTH2", 2, secret);
      }
      case "config|set" -> {
        Catalog catalog = call.engine().settings().catalog();
        for (int i = 2; i < call.count(); i++) {
          if (catalog.find(call.arg(i).toCString()).filter(Setting::isSecret).isPresent()) {
            secret.set(i + 1);
          }
        }
      }
      default -> {}
    }
    return secret;
  }

  private static void markAfter(Call call, String keyword, int words, BitSet secret) {
    for (int i = 1; i < call.count(); i++) {
      if (call.arg(i).is(keyword)) {
        secret.set(i + 1, i + 1 + words);
      }
    }
  }
}
