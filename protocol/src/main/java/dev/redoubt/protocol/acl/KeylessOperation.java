package dev.redoubt.protocol.acl;

import dev.redoubt.protocol.resp.Args;
import java.util.Set;

/**
 * A command that names no key.
 *
 * @param arity the number of words, name included, or its negative for a minimum
 */
public record KeylessOperation(
    String name, int arity, Set<String> categories, boolean isOpen, ChannelUse channels)
    implements Operation {
  /** One that is only ever asked about by name. */
  public static KeylessOperation of(String name, String... categories) {
    return new KeylessOperation(name, -1, Set.of(categories), false, ChannelUse.NONE);
  }

  @Override
  public boolean takes(int words) {
    return arity > 0 ? words == arity : words >= -arity;
  }

  @Override
  public int refusedKey(KeyRules rules, Args args, int nameAt) {
    return 0;
  }
}
