package dev.redoubt.server.scripting;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.stream.Stream;

/** What a script or function may declare about itself, in the order in which Redis lists them. */
enum ScriptFlag {
  NO_WRITES,
  ALLOW_OOM,
  ALLOW_STALE,
  NO_CLUSTER,
  ALLOW_CROSS_SLOT_KEYS;

  static Optional<ScriptFlag> spelled(String word) {
    return Stream.of(values()).filter(flag -> flag.spelling().equals(word)).findFirst();
  }

  String spelling() {
    return Ascii.toLowerCase(name()).replace('_', '-');
  }
}
